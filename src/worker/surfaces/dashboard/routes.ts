import { Hono, type MiddlewareHandler } from "hono";
import { csrf } from "hono/csrf";
import { secureHeaders } from "hono/secure-headers";
import { APP_PATHS } from "../../../api/github-app.ts";
import { Problem } from "../../../core/problem.ts";
import type { HonoEnv } from "../http/hono-env.ts";
import { OAUTH_PATHS } from "../mcp/oauth-paths.ts";
import { assetRoutes } from "./assets/assets.ts";
import { gatePage, gateRunPage } from "./gates/gate-pages.tsx";
import { gatesPage } from "./gates/gates-page.tsx";
import { APP_PAGE, appCreated, appPage } from "./github/app-page.tsx";
import { githubSignInRoutes } from "./github/sign-in.ts";
import { home } from "./home.tsx";
import { confirmPage } from "./joining/confirm-page.tsx";
import { consentPage } from "./joining/consent-page.tsx";
import { invitationRoutes } from "./joining/invitation.tsx";
import { loginPage } from "./joining/login-page.tsx";
import { learningPage } from "./learnings/learning-page.tsx";
import { ledgerPage } from "./learnings/ledger-page.tsx";
import { overviewPage } from "./overview/overview-page.tsx";
import { waitingPage } from "./overview/waiting.tsx";
import { problemPage } from "./problem-page.tsx";
import { reviewPage } from "./reviews/review-page.tsx";
import { reviewsPage } from "./reviews/reviews-page.tsx";
import { runPage } from "./runs/run-page.tsx";
import { runsPage } from "./runs/runs-page.tsx";
import { servePage } from "./serve-page.tsx";
import { settingsPage } from "./settings/settings-page.tsx";
import { signInRoutes } from "./sign-in.tsx";
import { taskPage } from "./tasks/task-page.tsx";
import { tasksPage } from "./tasks/tasks-page.tsx";
import { commitPage } from "./verdict/commit-page.tsx";

const PAGES: Record<string, Parameters<typeof servePage>[0]> = {
  "": overviewPage,
  "/waiting": waitingPage,
  "/tasks": tasksPage,
  "/tasks/:id": taskPage,
  "/commits/:id": commitPage,
  "/gates": gatesPage,
  "/gates/:id": gatePage,
  "/gate-runs/:id": gateRunPage,
  "/reviews": reviewsPage,
  "/reviews/:id": reviewPage,
  "/runs": runsPage,
  "/runs/:id": runPage,
  "/ledger": ledgerPage,
  "/ledger/:id": learningPage,
  "/settings": settingsPage,
  "/login": loginPage,
  "/confirm/:id": confirmPage,
};

const NONE = ["'none'"];
const SELF = ["'self'"];

/** `formAction` is left out for a page whose form leads to another site, by whatever redirects. */
const policy = (formAction?: string[]): MiddlewareHandler =>
  secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      imgSrc: SELF,
      connectSrc: SELF,
      ...(formAction && { formAction }),
      baseUri: NONE,
      frameAncestors: NONE,
    },
    // An MCP client that opens the consent page in a window of its own waits to hear from it.
    crossOriginOpenerPolicy: formAction !== undefined,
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

for (const path of ["/", "/r/*", "/sign-in/*", "/sign-out", "/join/*", APP_PATHS.created]) {
  dashboard.use(path, policy(SELF), uncached, csrf());
}
for (const path of [APP_PAGE, OAUTH_PATHS.authorize]) {
  dashboard.use(path, policy(), uncached, csrf());
}
dashboard.onError(problemPage);

dashboard.route("/", assetRoutes);
dashboard.route("/", githubSignInRoutes);
dashboard.route("/", signInRoutes);
dashboard.route("/", invitationRoutes);
dashboard.get("/", home);
dashboard.on(["GET", "POST"], APP_PAGE, servePage(appPage));
dashboard.get(APP_PATHS.created, appCreated);
dashboard.on(["GET", "POST"], OAUTH_PATHS.authorize, servePage(consentPage));
for (const [path, page] of Object.entries(PAGES)) {
  const route = `/r/:owner/:name${path}`;
  dashboard.on(["GET", "POST"], [route, `${route}/`], servePage(page));
}
dashboard.get("/r/*", () => {
  throw Problem.notFound("route-not-found", "There is no such page.");
});
