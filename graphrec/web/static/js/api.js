// Calls the HTTP API.

const TOKEN = "graphrec.token";
export const SECRET = "graphrec.secret";

export class Problem extends Error {
  constructor(type, message) {
    super(message);
    this.type = type;
  }
}

export const rememberToken = (token) => localStorage.setItem(TOKEN, token);

/** A template tag that escapes each value as one step of a path. */
export const path = (parts, ...values) => String.raw({ raw: parts }, ...values.map(encodeURIComponent));

export async function call(method, address, { query = {}, json, file, secret } = {}) {
  const given = new URLSearchParams(
    Object.entries(query).filter(([, value]) => value != null && value !== ""),
  );
  const headers = {};
  if (localStorage.getItem(TOKEN)) headers.Authorization = `Bearer ${localStorage.getItem(TOKEN)}`;
  secret ??= localStorage.getItem(SECRET);
  if (secret) headers["Visitor-Secret"] = secret;
  if (json || file) headers["Content-Type"] = json ? "application/json" : "application/octet-stream";
  let response, body;
  try {
    response = await fetch(`api/${address}?${given}`, {
      method,
      headers,
      body: file ?? JSON.stringify(json),
    });
    body = response.status === 204 ? null : await response.json();
  } catch {
    throw new Problem("offline", "The server is not answering. Check that `graphrec serve` is running.");
  }
  if (!response.ok) throw new Problem(body.type, body.message);
  return body;
}

export const get = (address, query) => call("GET", address, { query });
