// Appended to a task's page, with `episode` set. It starts one seeded episode, and tells the server how it ends.
const tell = (news) => fetch("/", { method: "POST", body: JSON.stringify({ number: episode.number, ...news }) });

// Nothing on the screen may give the reward away, and a running clock would pass for the effect of any click.
const style = document.head.appendChild(document.createElement("style"));
style.textContent = "#reward-display, #click-canvas { display: none !important }";

addEventListener("load", () => setTimeout(() => {
  const end = core.endEpisode;
  core.endEpisode = (...given) => {
    end(...given);
    tell({ reward: WOB_RAW_REWARD_GLOBAL });
  };
  core.EPISODE_MAX_TIME = 600000;
  core.cover_div.onclick = null;
  Math.seedrandom(episode.seed);
  core.startEpisodeReal();
  document.title = episode.title;
  const said = core.getUtterance();
  tell({ sentence: said.utterance ?? said });
}));
fetch(`/after?${episode.number}`).then((reply) => reply.text()).then((next) => location.replace(next));
