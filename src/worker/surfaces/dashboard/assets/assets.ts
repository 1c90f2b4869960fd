import { Hono } from "hono";
import { sha256Hex } from "../../../../core/digest.ts";
import base from "./base.css";
import blocks from "./blocks.css";
import controls from "./controls.css";
import frame from "./frame.css";
import script from "./live.browser.js";
import pictures from "./pictures.css";
import review from "./review.css";
import verdict from "./verdict.css";

export const LOGO_PATHS = {
  seal: "M5 .5h6L15.5 5v6L11 15.5H5L.5 11V5z",
  tick: "m4.7 8.3 2.3 2.3 4.4-5",
};

const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
<path fill="#2456c4" d="${LOGO_PATHS.seal}"/>
<path fill="none" stroke="#fff" stroke-width="1.8" d="${LOGO_PATHS.tick}"/></svg>`;

export const assetRoutes = new Hono();

/** Serves the text at a path that changes with it, so that browsers can keep it for good. */
function asset(name: string, type: string, text: string): string {
  const path = `/assets/${sha256Hex(text).slice(0, 12)}/${name}`;
  const headers = {
    "content-type": `${type}; charset=utf-8`,
    "cache-control": "public, max-age=31536000, immutable",
    "x-content-type-options": "nosniff",
  };
  assetRoutes.get(path, (c) => c.body(text, 200, headers));
  return path;
}

export const ASSETS = {
  style: asset(
    "style.css",
    "text/css",
    [base, frame, blocks, controls, verdict, pictures, review].join(""),
  ),
  script: asset("live.js", "text/javascript", script),
  icon: asset("icon.svg", "image/svg+xml", icon),
};
