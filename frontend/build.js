// Bundles the page into the Python package, with the licence of every library in the bundle.
import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const OUT = process.argv[2] ?? "../voiceprompt/screen/static";

const { metafile } = await build({
  entryPoints: [
    { in: "src/main.tsx", out: "page" },
    { in: "src/talk/worklet.ts", out: "worklet" },
    { in: "src/styles/index.css", out: "page" },
  ],
  outdir: OUT,
  bundle: true,
  minify: true,
  lineLimit: 500,
  target: ["chrome111", "firefox121", "safari16.4"],
  legalComments: "none",
  banner: { js: "/* Built from frontend/. The bundled libraries' licences: licenses.txt */" },
  metafile: true,
});
cpSync("public", OUT, { recursive: true });

function licenceOf(folder) {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} has no licence file.`);
  return `===== ${name} ${version} =====\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
}

const folders = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
);
writeFileSync(`${OUT}/licenses.txt`, [...new Set(folders)].sort().map(licenceOf).join("\n"));
