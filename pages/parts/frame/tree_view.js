// Adds hover, zoom, clicks and keys to an SVG that the engine drew.
const MOST_ZOOM = 8;
// On a phone, a figure that may scroll sideways does so rather than shrink below this share.
const LEAST_SCALE = 0.88;
const REST_MS = 1200;
const PHONE_WIDTH = 600;
const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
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

  function legible() {
    if (state.byHand) return zoom(1);
    const wanted = view.firstElementChild.getAttribute("width") * LEAST_SCALE;
    const onPhone = view.offsetWidth && view.offsetWidth < PHONE_WIDTH;
    const scrolls = onPhone && view.firstElementChild.hasAttribute("data-scrolls");
    zoom((scrolls ? wanted / view.offsetWidth : 1) / state.zoom, 0);
  }

  function zoomByHand(...how) {
    state.byHand = true;
    view.classList.add("tall");
    zoom(...how);
  }

  // A list that ends in "and 49 more" opens once the pointer rests.
  function whole(text) {
    return text.replace(/ and ([\d,]+) more/g, (ending, count, at) => {
      const cut = -Number(count.replaceAll(",", ""));
      const fits = (names) =>
        names.length > -cut && text.slice(0, at).endsWith(names.slice(0, cut).join(", "));
      const names = data.lists.find(fits);
      return names ? `, ${names.slice(cut).join(", ")}` : ending;
    });
  }

  function showTip(element, x, y) {
    const text = element?.dataset.tip ?? "";
    clearTimeout(state.resting);
    placeTip(text, x, y);
    state.resting = setTimeout(() => tip.hidden || placeTip(whole(text), x, y), REST_MS);
  }

  function placeTip(text, x, y) {
    tip.textContent = text;
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.min(x + 14, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${Math.min(y + 16, innerHeight - tip.offsetHeight - 8)}px`;
  }

  function choose(target) {
    const { panel, node } = target.dataset;
    setTriggerValue("click", { panel, node, branch: target.classList.contains("branch") });
  }

  // The figure is one stop of the Tab key. Arrows move within it, clades first.
  function targets() {
    const all = data.clickable ? [...view.querySelectorAll("[data-node]")] : [];
    return all.sort((a, b) => b.classList.contains("clade") - a.classList.contains("clade"));
  }

  if (state.svg !== data.svg) {
    const hadFocus = view.contains(view.getRootNode().activeElement);
    view.innerHTML = state.svg = data.svg;
    // The browser's own tooltip is slow, and would double ours.
    for (const title of view.querySelectorAll("title")) {
      title.parentNode.dataset.tip = title.textContent;
      title.remove();
    }
    const stops = targets();
    if (stops.length) view.firstElementChild.setAttribute("role", "tree");
    for (const stop of stops) {
      stop.setAttribute("role", "treeitem");
      stop.setAttribute("aria-label", stop.dataset.tip ?? stop.textContent);
    }
    state.stop = hadFocus ? Math.min(state.stop, stops.length - 1) : 0;
    stops[state.stop]?.setAttribute("tabindex", 0);
    if (hadFocus) stops[state.stop]?.focus({ preventScroll: true });
    legible();
  }
  view.classList.toggle("clickable", data.clickable);

  for (const button of root.querySelectorAll("[data-zoom]")) {
    button.onclick = () => zoomByHand(Number(button.dataset.zoom));
  }
  view.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const box = view.getBoundingClientRect();
    const factor = event.deltaY < 0 ? 1.15 : 1 / 1.15;
    zoomByHand(factor, event.clientX - box.left, event.clientY - box.top);
  };
  view.onpointerdown = () => (state.dragged = 0);
  view.onpointerleave = () => (tip.hidden = true);
  view.onpointermove = (event) => {
    if (event.buttons === 1) {
      view.scrollBy(-event.movementX, -event.movementY);
      state.dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    }
    showTip(event.target.closest("[data-tip]"), event.clientX, event.clientY);
  };
  view.onclick = (event) => {
    const target = event.target.closest("[data-node]");
    if (target && data.clickable && !(state.dragged > 5)) choose(target);
  };
  view.onkeydown = (event) => {
    const stops = targets();
    const place = stops.indexOf(event.target);
    if (place < 0 || !(event.key in STEPS || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (!(event.key in STEPS)) return choose(event.target);
    state.stop = (place + STEPS[event.key] + stops.length) % stops.length;
    const next = stops[state.stop];
    next.setAttribute("tabindex", 0);
    next.focus();
    if (next !== event.target) event.target.removeAttribute("tabindex");
    next.onblur = () => (tip.hidden = true);
    const box = next.getBoundingClientRect();
    showTip(next, box.right, box.top);
  };

  state.observer?.disconnect();
  state.observer = new ResizeObserver(() => {
    legible();
    const room = data.widths.findLast((width) => width <= view.offsetWidth * 1.08) ?? data.widths[0];
    if (view.offsetWidth && room !== data.width && room !== state.asked) {
      setTriggerValue("room", (state.asked = room));
    }
  });
  state.observer.observe(view);
  return () => state.observer.disconnect();
}
