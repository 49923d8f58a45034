// Adds hover, zoom and clicks to an SVG that the engine drew.
const MOST_ZOOM = 8;
const states = new WeakMap();

export default function ({ data, parentElement: root, setTriggerValue }) {
  const view = root.querySelector(".view");
  const tip = root.querySelector(".tip");
  if (!states.has(root)) states.set(root, { zoom: 1 });
  const state = states.get(root);

  function zoom(factor, x = view.clientWidth / 2, y = 0) {
    const before = state.zoom;
    state.zoom = Math.min(Math.max(before * factor, 1), MOST_ZOOM);
    view.firstElementChild.style.width = `${100 * state.zoom}%`;
    view.classList.toggle("zoomed", state.zoom > 1.01);
    view.scrollLeft = ((view.scrollLeft + x) * state.zoom) / before - x;
    view.scrollTop = ((view.scrollTop + y) * state.zoom) / before - y;
  }

  if (state.svg !== data.svg) {
    view.innerHTML = state.svg = data.svg;
    // The browser's own tooltip is slow, and would double ours.
    for (const title of view.querySelectorAll("title")) {
      title.parentNode.dataset.tip = title.textContent;
      title.remove();
    }
    zoom(1);
  }
  view.classList.toggle("clickable", data.clickable);

  for (const button of root.querySelectorAll("[data-zoom]")) {
    button.onclick = () => zoom(Number(button.dataset.zoom));
  }
  view.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const box = view.getBoundingClientRect();
    zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, event.clientX - box.left, event.clientY - box.top);
  };
  view.onpointerdown = () => (state.dragged = 0);
  view.onpointerleave = () => (tip.hidden = true);
  view.onpointermove = (event) => {
    if (event.buttons === 1) {
      view.scrollBy(-event.movementX, -event.movementY);
      state.dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    }
    tip.textContent = event.target.closest("[data-tip]")?.dataset.tip ?? "";
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
  };
  view.onclick = (event) => {
    const target = event.target.closest("[data-node]");
    if (target && data.clickable && !(state.dragged > 5)) {
      setTriggerValue("click", { panel: target.dataset.panel, node: target.dataset.node });
    }
  };

  state.observer?.disconnect();
  state.observer = new ResizeObserver(() => {
    const room = data.widths.findLast((width) => width <= view.offsetWidth * 1.08) ?? data.widths[0];
    if (view.offsetWidth && room !== data.width && room !== state.asked) {
      setTriggerValue("room", (state.asked = room));
    }
  });
  state.observer.observe(view);
  return () => state.observer.disconnect();
}
