// Sends the rate while the thumb moves, one request at a time, so that every request gets a tree.
const DWELL_MS = 700;
const states = new WeakMap();

export default function ({ data, parentElement: root, setStateValue }) {
  const input = root.querySelector("input");
  const button = root.querySelector("button");
  if (!states.has(root)) states.set(root, { asked: 0, playing: false, unsent: false });
  const state = states.get(root);
  const waiting = () => state.asked > data.answered;

  function draw() {
    const { label } = state.stops[input.value];
    root.querySelector("output").textContent = label;
    input.setAttribute("aria-valuetext", label);
    button.textContent = state.playing ? "Pause" : "Play";
    button.classList.toggle("playing", state.playing);
  }

  function send() {
    state.unsent = false;
    state.asked = Math.max(state.asked, data.answered) + 1;
    const rate = String(state.stops[input.value].rate);
    // Streamlit would add an entry to the browser's history for each step.
    const address = new URL(location.href);
    address.searchParams.set("rate", rate);
    history.replaceState(history.state, "", address);
    setStateValue("request", { rate, number: state.asked });
  }

  function play(playing) {
    clearTimeout(state.timer);
    state.playing = playing;
    draw();
  }

  function advance() {
    input.value = (Number(input.value) + 1) % state.stops.length;
    play(input.value !== input.max);
    send();
  }

  input.oninput = () => {
    play(false);
    if (waiting()) state.unsent = true;
    else send();
  };
  input.onchange = () => state.unsent && send();
  button.onclick = () => (state.playing ? play(false) : advance());

  if (!waiting() && state.unsent) {
    send();
  } else if (!waiting()) {
    state.stops = data.stops;
    input.max = data.stops.length - 1;
    input.value = data.stops.findIndex((stop) => stop.rate === data.rate);
    root.querySelector(".ticks").replaceChildren(
      ...data.stops.map((stop) => {
        const tick = document.createElement("span");
        tick.textContent = stop.tick ? stop.label : "";
        return tick;
      }),
    );
    play(state.playing);
    if (state.playing) state.timer = setTimeout(advance, DWELL_MS);
  }
  return () => clearTimeout(state.timer);
}
