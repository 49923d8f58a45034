// Keeps the browser's secret in a cookie. If one is there that the server has not seen, as behind
// a proxy that drops cookies, it is sent by the page's own connection.
export default function ({ data, setStateValue }) {
  const held = document.cookie.match(`(?:^|; )${data.name}=([0-9a-f]{${data.secret.length}})(;|$)`)?.[1];
  const secure = location.protocol === "https:" ? "; secure" : "";
  document.cookie = `${data.name}=${held ?? data.secret}; max-age=${data.seconds}; path=${data.path}; samesite=lax${secure}`;
  if (held && held !== data.secret) setStateValue("secret", held);
}
