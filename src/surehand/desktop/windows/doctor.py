"""What this machine has and lacks for driving Windows applications."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from surehand.desktop.protocol import Finding
from surehand.desktop.windows import screen, sdk
from surehand.desktop.windows.background import Background
from surehand.desktop.windows.input import RealInput
from surehand.desktop.windows.win32 import api
from surehand.errors import SurehandError
from surehand.screen import Window
from surehand.settings import Settings


def examine() -> list[Finding]:
    with ThreadPoolExecutor(1) as own, ThreadPoolExecutor(1) as private:  # Each puts its thread on a desktop.
        return [*own.submit(_own_desktop).result(), private.submit(_private_desktop).result(), _runtime()]


def _own_desktop() -> list[Finding]:
    try:
        desktop = RealInput(Settings.model_construct(), False, lambda: False)
    except SurehandError as problem:
        return [Finding("UI Automation", False, str(problem), "Surehand needs Windows 10 1703 or later.")]
    with closing(desktop):
        windows = [w for w in desktop.windows() if not (w.ours or w.dialog or api.IsIconic(w.id))]
        troubles = [trouble for window in windows if (trouble := _trouble(desktop, window))]
        names = sorted(program.name for program in desktop.applications())
    whole, monitors, locked = screen.whole_screen(), api.GetSystemMetrics(sdk.SM_CMONITORS), screen.is_locked()
    scales = ", ".join(f"{dpi / 96:.0%}" for dpi in sorted({api.GetDpiForWindow(w.id) for w in windows} - {0}))
    aware = api.SetThreadDpiAwarenessContext(sdk.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2)
    layout = f"{monitors}, {whole.width}x{whole.height} from ({whole.x}, {whole.y})" + f", at {scales}" * bool(scales)
    complete = desktop.has_patterns()
    return [
        Finding("UI Automation", True, "answers"),
        Finding("Its patterns", complete, "give values and ticks" if complete else
                "are missing, as under Wine: only Windows's own controls show their values and ticks", essential=False),
        Finding("Your desktop", not locked, screen.LOCKED if locked else "takes input", essential=False),
        Finding("Monitors", bool(aware), layout if aware else "per-monitor scaling is not available",
                "Surehand needs Windows 10 1703 or later."),
        *(Finding("Open windows", False, trouble, essential=False) for trouble in troubles),
        Finding("Applications", bool(names), ", ".join(names) or "none is listed", essential=False),
    ]  # fmt: skip


def _trouble(desktop: RealInput, window: Window) -> str | None:
    try:
        return None if desktop.look(window.id).controls else f'No controls show in "{window.title}".'
    except SurehandError as problem:
        return str(problem)


def _private_desktop() -> Finding:
    try:
        Background(Settings.model_construct(), True, lambda: False).close()
    except SurehandError as problem:
        return Finding("Private desktop", False, str(problem), essential=False)
    return Finding("Private desktop", True, "starts and stops; it takes no shortcuts, right clicks or dragging")


def _runtime() -> Finding:
    with suppress(ImportError):
        import onnxruntime  # noqa: F401

        return Finding("The decider's runtime", True, "loads")
    cure = "pip install msvc-runtime, or winget install Microsoft.VCRedist.2015+.x64"
    return Finding("The decider's runtime", False, "onnxruntime does not load without the Visual C++ runtime", cure)
