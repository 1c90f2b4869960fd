import { decodeHTML } from "entities";
import { expect } from "vitest";
import type { Member } from "../../../support/team.ts";

/** As much of a browser as the server can tell: it keeps cookies, and says where a form is from. */
export class Visitor {
  readonly url: string;
  readonly home: string;
  readonly cookies = new Map<string, string>();

  constructor({ url, repo }: { url: string; repo: string }) {
    this.url = url;
    this.home = `/r/${repo}`;
  }

  static async signedIn(member: Member): Promise<Visitor> {
    const visitor = new Visitor(member);
    expect((await visitor.post("/sign-in", { token: member.token })).status).toBe(303);
    return visitor;
  }

  /** A leading `R` stands for the repository's overview. */
  get(path: string) {
    return this.#send(path, {}, {});
  }

  post(
    path: string,
    fields: Record<string, string>,
    from: Record<string, string> = { origin: this.url },
  ) {
    return this.#send(path, { method: "POST", body: new URLSearchParams(fields) }, from);
  }

  /** Posts a form that must be accepted, and gives the page that it leads to. */
  async submit(path: string, fields: Record<string, string>) {
    const { status, location, text } = await this.post(path, fields);
    expect(status, text).toBe(303);
    return this.get(location);
  }

  async #send(path: string, init: RequestInit, extra: Record<string, string>) {
    const cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
    const url = this.url + path.replace(/^R/, this.home);
    const response = await fetch(url, {
      ...init,
      headers: { cookie, ...extra },
      redirect: "manual",
    });
    for (const line of response.headers.getSetCookie()) {
      const [name = "", value] = line.split(/[=;]/);
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    const { status, headers } = response;
    const html = await response.text();
    const text = decodeHTML(html.replace(/<[^>]*>/g, " ")).replace(/\s+/g, " ");
    return { status, headers, html, text, location: headers.get("location") ?? "" };
  }
}
