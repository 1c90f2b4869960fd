import { grantableRoles } from "../../../../core/actor.ts";
import { loginCode } from "../../../../core/joining.ts";
import { Problem } from "../../../../core/problem.ts";
import { Heading } from "../ui/blocks.tsx";
import { Form, Input } from "../ui/forms.tsx";
import { type Page, pathOf } from "../visit.ts";

const bare = (code: string): string => code.replace(/[\s-]/g, "").toUpperCase();

/** Where `proofhouse login` sends the browser, with the hash of a token that it has made. */
export const loginPage: Page = {
  actions: {
    async grant(visit, { code = "" }) {
      const { hash = "", name = "" } = visit.query;
      if (bare(code) !== bare(loginCode(hash))) {
        throw Problem.invalid("login-code", "That is not the code that `proofhouse login` shows.");
      }
      const [role = "reader"] = grantableRoles(visit.actor);
      await visit.calls.grantToken({ body: { hash, name, role } });
      return { notice: "Your terminal is logged in.", next: pathOf(visit) };
    },
  },

  async view({ actor, slug, query }) {
    const body = (
      <>
        <Heading title="Log a terminal in" meta={[query.name]} />
        <p class="lede">
          It gets a token for {slug} with the role {grantableRoles(actor)[0]}, in your name. Go on
          only if you have just run <code>proofhouse login</code> yourself.
        </p>
        <div class="card padded">
          <Form action="grant" submit="Log it in" tone="primary">
            <Input name="code" label="The code in your terminal" required />
          </Form>
        </div>
      </>
    );
    return { title: "Log in", body };
  },
};
