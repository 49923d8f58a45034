// Copies the link, and says so only if the browser allowed it.
export default function ({ data, parentElement }) {
  const line = parentElement.querySelector("p") ?? parentElement.appendChild(document.createElement("p"));
  line.style.margin = 0;
  line.textContent = "Copy this link:";
  navigator.clipboard?.writeText(data).then(
    () => (line.textContent = "The link is copied to your clipboard."),
    () => {},
  );
}
