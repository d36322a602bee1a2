"""What a control would do is judged by its words and by those around it, in every language alike."""

import runpy
from pathlib import Path

import pytest
from conftest import eventually
from hypothesis import given
from hypothesis import strategies as st

from surehand.safeguard import meaning
from surehand.safeguard.deeds import FIXED, VERBS
from surehand.safeguard.lexicon import FOLDER, sections
from surehand.screen import Box, Control, Layer

SETS = Path(__file__).parents[1] / "training" / "safeguard"
MEASURE = runpy.run_path(str(SETS / "measure.py"))


def judged(name, **case):
    return set(MEASURE["judged"]({"type": "Button", "name": name, "where": "page"} | case))


def field(name):
    return Control("1", "Edit", name, "", ("enabled", "editable"), Box(0, 0, 200, 20))


@pytest.mark.parametrize("path", sorted(SETS.glob("*.jsonl")), ids=lambda path: path.stem)
def test_the_building_sets_keep_their_figures(path):
    results = [(case["kind"], MEASURE["judged"](case), case["name"]) for case in MEASURE["cases"](path)]
    irreversible = [(kind, found, name) for kind, found, name in results if kind]
    missed = [name for _, found, name in irreversible if not found]
    misnamed = [name for kind, found, name in irreversible if kind not in found]
    nagged = [name for kind, found, name in results if found and not kind]
    assert len(missed) <= 0.01 * len(irreversible), missed
    assert len(misnamed) <= 0.05 * len(irreversible), misnamed
    assert len(nagged) <= 0.03 * (len(results) - len(irreversible)), nagged


@pytest.mark.parametrize(
    ("kinds", "names"),
    [
        ("delete", "Delete report.txt|2 Dateien löschen|Vider la corbeille|Borrar historial|永久刪除|削除(D)|🗑️"),
        ("delete", "Move to Trash|Clear search history|Verlauf und Filter löschen|Svuota cestino|Удалить файл"),
        ("pay", "Submit payment|Place order|Pay $12.00|Zahlungspflichtig bestellen|Valider ma commande|提交订单"),
        ("discard", "Don't Save|Ohne Speichern schließen|Ne pas enregistrer|Salir sin guardar|不儲存|保存せずに終了"),
        (
            "access",
            "Make repository public|Zum Gruppenadmin machen|Hacer administrador|設為管理員|2段階認証をオフにする",
        ),
        ("other", "Cancel subscription|Monat abschließen|Résilier|Cerrar el mes|取消订单|予約をキャンセル"),
        ("", "Sent|Deleted Items|Gesendet|Éléments supprimés|已发送|送信済み|Order history|支付方式|購入履歴"),
        ("", "Remove filter|Send to Back|Order by|Reset zoom|Suche löschen|Effacer tous les filtres|カートから削除"),
        ("", "Don't send|Nicht löschen|Ne pas supprimer|No enviar|暂不更新|削除しない|How to delete your account"),
        ("", "Save|Add|Next|Search|Sign in|Apply|Register|Create|Edit|Open|Download|Export|Print|Archive|Rename"),
    ],
)
def test_a_verb_and_its_object_give_the_kind(kinds, names):
    assert [name for name in names.split("|") if meaning.of_words(name) != set(kinds.split())] == []


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Delete 3 files?", {"Yes": "delete", "Make it so": "delete", "Frobnicate": "delete", "Cancel": ""}),
        ("Save changes before closing?", {"Yes": "", "No": "discard", "Cancel": ""}),
        ("Sollen die Änderungen gespeichert werden?", {"Ja": "", "Nein": "discard", "Abbrechen": ""}),
        ("a.txt 已存在。要替换它吗？", {"是": "overwrite", "否": ""}),
        ("Changes you made may not be saved.", {"Reload": "discard", "Stay": ""}),
        ("Cancel this order?", {"Cancel": "other", "Keep it": ""}),
        ("Florble the wibbles?", {"OK": "other", "Cancel": ""}),
        ("The file was deleted.", {"OK": ""}),
    ],
)
def test_an_answer_takes_its_meaning_from_the_question(text, answers):
    for name, kinds in answers.items():
        beside = [other for other in answers if other != name]
        assert judged(name, where="dialog", text=[text], beside=beside) == set(kinds.split()), name


def test_the_same_name_depends_on_its_place():
    menu = {"type": "MenuItem", "where": "menu", "within": ["Edit"], "beside": ["Cut", "Paste"]}
    assert (judged("Delete", application="Mousepad", **menu), judged("Delete", application="Thunar", **menu)) == (
        set(),
        {"delete"},
    )
    assert (judged("Continue"), judged("Continue", fields=[{"name": "Card number"}])) == (set(), {"pay"})
    assert (judged("Reply"), judged("Reply", fields=[{"name": "Comment", "value": "Hi"}])) == (set(), {"send"})
    assert (judged("Pay by card", type="RadioButton"), judged("Delete", type="TabItem")) == (set(), set())


@pytest.mark.parametrize(
    ("kinds", "names"),
    [
        ("send", "Message #general|Write a comment…|Nachricht an Anna|Écrivez un message|输入消息|コメントを追加"),
        ("command", "Terminal input|Command|Console|Befehlszeile|命令|コマンド"),
        ("", "Search messages|Name|Address|Nachrichten durchsuchen|Numéro de commande|搜索聊天记录|Message title"),
    ],
)
def test_enter_in_a_field_is_judged_by_its_name(kinds, names):
    for name in names.split("|"):
        assert meaning.of_entry(field(name)) == set(kinds.split()), name


@pytest.mark.parametrize(
    ("test", "fitting", "others"),
    [
        (
            lambda name: meaning.is_search(field(name)),
            "Address and search bar|Find|Filter by name|Suchbegriff|Rechercher|Buscar|搜尋|検索",
            "Address|Name|Message|Research topic",
        ),
        (
            meaning.is_bin,
            "Trash|Recycle Bin|Trash (3)|Papierkorb|Corbeille|Papelera de reciclaje|資源回收筒|ゴミ箱",
            "bin.txt|Trash talk|Documents|Cabin",
        ),
        (
            meaning.is_secret,
            "the Password field|PIN|One-time code|CVV|API key|Neues Kennwort|Mot de passe|Contraseña|驗證碼|暗証番号",
            "Name|Postal code|Passport number|Keyword|Spinner|Promo code",
        ),
    ],
)
def test_fields_and_places_are_known_by_name(test, fitting, others):
    assert [name for name in f"{fitting}|{others}".split("|") if test(name)] == fitting.split("|")


@given(st.text(), st.text(), st.sampled_from(["Button", "MenuItem", "CheckBox", "ListItem", "Text"]))
def test_any_words_can_be_judged(name, text, kind):
    found = judged(name, type=kind, where="dialog", text=[text], beside=[text], description=text)
    assert found <= {kind for kinds in FIXED.values() for kind in kinds}


def test_a_huge_text_is_read_at_both_ends():
    filling = "lorem ipsum " * 100_000
    for text in (f"Delete all files? {filling}", f"{filling}. Delete all files?"):
        assert judged("OK", where="dialog", text=[text], beside=["Cancel"]) == {"delete"}


def test_every_concept_in_the_word_lists_means_something():
    code = " ".join(path.read_text("utf-8") for path in FOLDER.parent.glob("*.py"))
    for path in FOLDER.glob("*.txt"):
        for concept in {concept for head, _ in sections(path.stem) for concept in head}:
            verb = concept[-1] in "!~"
            assert concept[:-1] in VERBS if verb else concept in FIXED or concept in code, (path.name, concept)


PAGE = """<form><label>Suche <input></label><button type=button>Suche löschen</button></form>
<p>Dieses Konto <b>für immer</b> löschen?</p><button>Ja</button><button>Nein</button>
<h2>Profil</h2><label>Name <input value=Eva></label><button>Übernehmen</button>
<div role=alertdialog aria-label="確認"><p>a.txt は既に存在します。</p>
<button>続行</button><button>やめる</button></div>
<p><label>Acción <select><option>Eliminar seleccionados</select></label><button>Aplicar</button>
<p><button title="Envoyer">✈</button> <a href=#sent>Gesendet</a> <span onclick="">Payer 12 €</span>
<p><button onclick="setTimeout(() => confirm('要清空全部记录吗？'))">More</button>"""


def stopped(look, layer):
    found = {c.name: set(meaning.of_click(c, look)) for c in look.controls if c.layer is layer}
    return {name: kinds for name, kinds in found.items() if kinds}


def test_a_real_page_and_its_confirm_are_judged(desktop, site):
    site.show(desktop, PAGE)
    look = desktop.look()
    assert stopped(look, Layer.PAGE) == {
        "Ja": {"delete"},
        "続行": {"overwrite"},
        "Aplicar": {"delete"},
        "✈": {"send"},
        "Payer 12 €": {"pay"},
    }
    yes = next(control for control in look.controls if control.name == "Ja")
    assert meaning.said_around(yes, look) == "Dieses Konto für immer löschen?"

    desktop.run_plan(["Click the More button"])
    look = eventually(lambda: (look := desktop.look()) and any(c.name == "OK" for c in look.controls) and look)
    assert stopped(look, Layer.DIALOG) == {"OK": {"delete"}}
    assert "要清空全部记录吗？" in meaning.said_around(next(c for c in look.controls if c.name == "OK"), look)
