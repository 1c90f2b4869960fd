import { resultOf, type ToolHost } from "../../api/mcp/server.ts";
import type { Role } from "../../core/actor.ts";
import { Problem } from "../../core/problem.ts";
import { validate } from "../../core/validation.ts";
import { Session } from "../session.ts";
import { onWorkingCopy } from "./working-copy.ts";

const SIGHT = `A tool that is given no commit sees your working copy and your current task, and any commit of this checkout is uploaded when it is named. Only \`proofhouse gates run\`, in a shell, runs the gates.`;

/** Hosts wait about this long for a server's tools, and then start without them. */
const LISTING_SILENCE_MS = 5_000;

/** Answers from the service. Each call reads the settings afresh, so `login` needs no restart. */
export function localHost(folder: string | undefined): ToolHost {
  async function open(silenceMs?: number): Promise<{ session: Session; role: Role }> {
    const session = await Session.open({ folder, silenceMs, role: "agent" });
    const { role } = await session.client.whoAmI();
    if (role !== "root") return { session, role };
    const remedy = "Run `proofhouse init`, and start the agent without PROOFHOUSE_TOKEN.";
    throw Problem.forbidden("root-token", `The root token is not for agents. ${remedy}`);
  }

  return {
    sight: SIGHT,
    // A host lists the tools once. If the service is down then, each call can still say so or work.
    role: () =>
      open(LISTING_SILENCE_MS).then(
        ({ role }) => role,
        () => "agent",
      ),
    async call(tool, input) {
      try {
        validate(tool.input, input, "The input");
        const { session } = await open();
        const calls = session.checkout ? onWorkingCopy(session) : session.client;
        return resultOf(await tool.run(calls, input));
      } catch (error) {
        if (error instanceof Problem) return resultOf(error.document, true);
        return resultOf({ code: "internal", detail: String(error) }, true);
      }
    },
  };
}
