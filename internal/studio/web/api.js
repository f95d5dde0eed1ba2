// Talks to the server, whose errors are lines of plain text.

/** Gets a path or, given a form or an object, posts it. */
export async function send(path, body, signal) {
  const options = body && { method: 'POST', body: body instanceof FormData ? body : JSON.stringify(body) };
  const response = await fetch(`api/${path}`, { ...options, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error('the studio does not answer; is gestalt serve still running?');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const ask = async (path, body, signal) => (await send(path, body, signal)).json();

export const query = (path, parameters) => `${path}?${new URLSearchParams(parameters)}`;

/** Runs one piece of work at a time, and reports on it in a status line. */
export class Task {
  #status;
  #latest;

  constructor(status) {
    this.#status = status;
  }

  /** Cancels any earlier work, which stops the server's too. What work returns is the new status. */
  async run(message, work) {
    this.#latest?.abort();
    const { signal } = (this.#latest = new AbortController());
    if (message) this.#say('busy', message);
    try {
      const outcome = await work(signal);
      if (!signal.aborted) this.#say('done', outcome ?? '');
    } catch (error) {
      if (!signal.aborted) this.#say('failed', error.message);
    }
  }

  cancel() {
    this.#latest?.abort();
    if (this.#status.dataset.state === 'busy') this.#say('done', '');
  }

  #say(state, message) {
    this.#status.dataset.state = state;
    if (this.#status.textContent !== message) this.#status.textContent = message;
  }
}
