// `node ask-peers.mjs FOLDER ANCESTORS` prints the agent that each peer installed in FOLDER names, or null.

import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [folder, ancestors] = process.argv.slice(2);
const { resolve } = createRequire(`${folder}/`);

/** @param {string} name */
const load = (name) => import(pathToFileURL(resolve(name)).href);

const vibing = await load("am-i-vibing");
const vercel = await load("@vercel/detect-agent");
const stdEnv = await load("std-env");

/**
 * An editor's terminal has an id too, so `isAgent` decides whether the id counts.
 * @param {object} options
 */
const askVibing = (options) => (vibing.isAgent(options) ? vibing.detectAgenticEnvironment(options).id : null);
const processAncestry = JSON.parse(ancestors).map((command) => ({ command }));

console.log(
  JSON.stringify({
    "am-i-vibing": askVibing({ env: process.env }),
    "am-i-vibing, with ancestors": askVibing({ env: process.env, processAncestry }),
    "@vercel/detect-agent": (await vercel.determineAgent()).agent?.name ?? null,
    "std-env": stdEnv.detectAgent().name ?? null,
  }),
);
