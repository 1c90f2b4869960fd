import type { Child, PropsWithChildren } from "hono/jsx";
import { webhookPath } from "../../../../api/ci.ts";
import type { Page as Listed } from "../../../../api/paging.ts";
import type { SettingsView, Token } from "../../../../api/repos.ts";
import { TOKEN_ROLES, type TokenRole } from "../../../../core/actor.ts";
import { PROVIDERS } from "../../../../core/ci/facts.ts";
import { INVITED_ROLES } from "../../../../core/joining.ts";
import { Problem } from "../../../../core/problem.ts";
import { asInput } from "../fields.ts";
import { Heading, List, Pager, Row } from "../ui/blocks.tsx";
import {
  Checkbox,
  FoldedForm,
  Form,
  Input,
  Original,
  SecretInput,
  Select,
  TextArea,
} from "../ui/forms.tsx";
import { Status } from "../ui/status.tsx";
import { Prose, Time } from "../ui/text.tsx";
import { Command, Empty } from "../ui/values.tsx";
import { type Page, useVisit } from "../visit.ts";
import { GROUPS, type Setting } from "./groups.ts";
import { DROP_SECRET, patchOf, textOf } from "./patch.ts";

const FORGES = { github: "GitHub", gitlab: "GitLab" };

export const settingsPage: Page = {
  actions: {
    async createToken({ calls }, fields) {
      const body = asInput<{ name: string; role: TokenRole }>(fields, ["name", "role"]);
      const { token } = await calls.createToken({ body });
      return { notice: "Token made. Copy it now: it is not shown again.", secret: token };
    },

    async invite({ calls }, fields) {
      const body = asInput<{ name: string; role: "agent" }>(fields, ["name", "role"]);
      const { url } = await calls.createInvitation({ body });
      return {
        notice: "Send this link to that person. It works once, within a week.",
        secret: url,
      };
    },

    async revokeToken({ calls }, { subject: id = "" }) {
      await calls.revokeToken({ params: { id } });
      return { notice: "Token revoked. Its sessions end with it." };
    },

    async setWebhook({ calls }, { subject, secret = "" }) {
      const set = subject === "gitlab" ? calls.setGitlabWebhook : calls.setGithubWebhook;
      await set({ body: { secret } });
      return { notice: "Webhook secret saved." };
    },

    async save({ calls }, fields) {
      const group = GROUPS.find(({ title }) => title === fields.subject);
      if (!group) throw Problem.invalid("unknown-action", "This page has no such form.");
      await calls.updateSettings({ body: patchOf(group, fields, await calls.getSettings()) });
      return { notice: `${group.title} settings saved.` };
    },
  },

  async view({ calls, query, refused }) {
    const [settings, tokens] = await Promise.all([
      calls.getSettings(),
      calls.listTokens({ query: { cursor: query.cursor } }),
    ]);
    const body = (
      <>
        <Heading
          title="Settings"
          meta={[<Prose>Model prices and the rarer settings are in `proofhouse settings`.</Prose>]}
        />
        <Panel
          title="Tokens"
          about="Each belongs to this repository, and names the author of what it writes."
        >
          <Tokens {...tokens} />
        </Panel>
        <Panel title="Webhooks" about="CI results count with no change to the pipeline.">
          <Webhooks {...settings} />
        </Panel>
        {GROUPS.map((group) => (
          <Panel {...group}>
            <div class="card padded">
              <Form action="save" subject={group.title} submit="Save">
                <div class="fields pairs">
                  {group.settings.map((setting) => (
                    <SettingField setting={setting} view={settings} />
                  ))}
                </div>
                {group.settings.map((setting) => (
                  <Original name={setting.path} value={textOf(settings, setting)} />
                ))}
                {refused?.problem.code === "secret-dropped" &&
                  refused.fields.subject === group.title && (
                    <Checkbox name={DROP_SECRET} label="Delete the saved secret" />
                  )}
              </Form>
            </div>
          </Panel>
        ))}
      </>
    );
    return { title: "Settings", body };
  },
};

function Panel(props: PropsWithChildren<{ title: string; about: string }>): Child {
  return (
    <section class="panel" id={props.title.toLowerCase()}>
      <div>
        <h2>{props.title}</h2>
        <p class="muted">{props.about}</p>
      </div>
      <div class="stack">{props.children}</div>
    </section>
  );
}

function Tokens({ items, next_cursor }: Listed<Token>): Child {
  const { secret } = useVisit();
  const empty = <Empty command="proofhouse token create --role agent">No tokens yet.</Empty>;
  return (
    <>
      {secret && <Command>{secret}</Command>}
      <List items={items} empty={empty}>
        {(token) => <TokenRow {...token} />}
      </List>
      <Pager next={next_cursor} />
      <FoldedForm label="Invite a person" action="invite" submit="Make the link" tone="primary">
        <div class="fields">
          <Input name="name" label="Their name" required />
          <Select name="role" label="Their role" options={INVITED_ROLES} value="agent" />
        </div>
      </FoldedForm>
      <FoldedForm label="New token" action="createToken" submit="Make it" tone="primary">
        <div class="fields">
          <Input name="name" label="Name" placeholder="Who or what holds it" required />
          <Select name="role" label="Role" options={TOKEN_ROLES} value="agent" />
        </div>
      </FoldedForm>
    </>
  );
}

function TokenRow({ id, name, role, created_at, created_by, revoked_at }: Token): Child {
  const revoke = (
    <FoldedForm label="Revoke" action="revokeToken" subject={id} submit="Revoke it" tone="danger" />
  );
  return (
    <Row
      title={
        <>
          {name} <span class="tag">{role}</span>
        </>
      }
      meta={[<code>{id}</code>, `made by ${created_by}`, <Time at={created_at} />]}
      aside={revoked_at ? <Status is="revoked" /> : revoke}
    />
  );
}

function Webhooks({ secrets, forge }: SettingsView): Child {
  const { url, slug } = useVisit();
  return (
    <List items={PROVIDERS}>
      {(provider) => (
        <Row
          title={FORGES[provider]}
          aside={
            secrets.includes(`webhooks.${provider}`) ? (
              <Status is="set" shape="pass" />
            ) : (
              <Status is="not set" />
            )
          }
        >
          <Command>{(forge.service_url ?? url.origin) + webhookPath(provider, slug)}</Command>
          <FoldedForm label="Set the secret" action="setWebhook" subject={provider} submit="Save">
            <SecretInput
              name="secret"
              label="Secret"
              hint="The same one as at the forge."
              required
            />
          </FoldedForm>
        </Row>
      )}
    </List>
  );
}

function SettingField({ setting, view }: { setting: Setting; view: SettingsView }): Child {
  const { path, label, hint } = setting;
  const field = { name: path, label, hint, value: textOf(view, setting) };
  switch (setting.type) {
    case "secret": {
      const placeholder = view.secrets.includes(path) ? "Set. Leave blank to keep it." : "Not set";
      return <SecretInput {...field} placeholder={placeholder} />;
    }
    case "choice":
      return <Select {...field} options={setting.options} placeholder="The deployment's own" />;
    case "flag":
      return <Checkbox {...field} />;
    case "list":
      return <TextArea {...field} />;
    default:
      return <Input {...field} />;
  }
}
