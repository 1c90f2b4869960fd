import { Hono, type MiddlewareHandler } from "hono";
import { csrf } from "hono/csrf";
import { secureHeaders } from "hono/secure-headers";
import { Problem } from "../../../core/problem.ts";
import type { HonoEnv } from "../http/hono-env.ts";
import { assetRoutes } from "./assets/assets.ts";
import { gatePage, gateRunPage } from "./gates/gate-pages.tsx";
import { gatesPage } from "./gates/gates-page.tsx";
import { home } from "./home.tsx";
import { learningPage } from "./learnings/learning-page.tsx";
import { ledgerPage } from "./learnings/ledger-page.tsx";
import { overviewPage } from "./overview/overview-page.tsx";
import { problemPage } from "./problem-page.tsx";
import { runPage } from "./runs/run-page.tsx";
import { runsPage } from "./runs/runs-page.tsx";
import { servePage } from "./serve-page.tsx";
import { settingsPage } from "./settings/settings-page.tsx";
import { signInRoutes } from "./sign-in.tsx";
import { taskPage } from "./tasks/task-page.tsx";
import { tasksPage } from "./tasks/tasks-page.tsx";
import { commitPage } from "./verdict/commit-page.tsx";
import type { Page } from "./visit.ts";

const PAGES: Record<string, Page> = {
  "": overviewPage,
  "/tasks": tasksPage,
  "/tasks/:id": taskPage,
  "/commits/:id": commitPage,
  "/gates": gatesPage,
  "/gates/:id": gatePage,
  "/gate-runs/:id": gateRunPage,
  "/runs": runsPage,
  "/runs/:id": runPage,
  "/ledger": ledgerPage,
  "/ledger/:id": learningPage,
  "/settings": settingsPage,
};

const NONE = ["'none'"];
const SELF = ["'self'"];

const policy = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    formAction: SELF,
    baseUri: NONE,
    frameAncestors: NONE,
  },
  // Under `no-referrer` a browser sends `Origin: null` with our own forms.
  referrerPolicy: "same-origin",
  // The domain is the operator's, and so is the choice to pin it to HTTPS.
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
});

const uncached: MiddlewareHandler = async (c, next) => {
  await next();
  c.res.headers.set("cache-control", "no-store");
};

export const dashboard = new Hono<HonoEnv>();

for (const path of ["/", "/r/*", "/sign-in/*", "/sign-out"]) {
  dashboard.use(path, policy, uncached, csrf());
}
dashboard.onError(problemPage);

dashboard.route("/", assetRoutes);
dashboard.route("/", signInRoutes);
dashboard.get("/", home);
for (const [path, page] of Object.entries(PAGES)) {
  const route = `/r/:owner/:name${path}`;
  dashboard.on(["GET", "POST"], [route, `${route}/`], servePage(page));
}
dashboard.get("/r/*", () => {
  throw Problem.notFound("route-not-found", "There is no such page.");
});
