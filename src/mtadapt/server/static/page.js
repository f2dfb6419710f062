// Users' text is only ever set as `textContent` or `value`, so it cannot become markup.

const BLOCK_SEGMENTS = 25;
const LOW_CONFIDENCE = 50, HIGH_CONFIDENCE = 75;
const INLINE_TAG = /<\/?inline-\d+\/?>/g;

const element = (id) => document.getElementById(id);
const pairs = ask("page/pairs").then((response) => response.json());
let review;

/** A form if `fields` has a file, and otherwise JSON. */
async function ask(path, fields) {
  const options = fields ? { method: "POST" } : {};
  if (fields?.file) {
    options.body = new FormData();
    for (const [name, value] of Object.entries(fields)) options.body.append(name, value);
  } else if (fields) {
    options.body = JSON.stringify(fields);
    options.headers = { "Content-Type": "application/json" };
  }
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

async function reporting(action) {
  element("problem").textContent = "";
  try {
    await action();
  } catch (error) {
    element("problem").textContent = error.message;
    element("problem").scrollIntoView({ block: "nearest" });
  }
}

class Segment {
  state = "";  // Or "updated", "edited" or "confirmed".

  constructor(review, { source, place, limit }, index) {
    Object.assign(this, { review, source, limit, index });
    this.row = element("segment").content.firstElementChild.cloneNode(true);
    this.box = this.row.querySelector("textarea");
    this.box.lang = review.languages.target.replace("_", "-");
    this.box.ariaLabel = `Translation of: ${source}`;
    this.write({ source, place });
    this.box.oninput = () => this.edit(this.box.value);
    this.part("use").onclick = () => this.edit(this.match.target);
    this.part("confirm").onclick = () => this.confirm();
    this.row.onkeydown = (event) => {
      if (isShortcut(event, "Enter")) this.confirm();
      else if (event.altKey && event.key === "ArrowDown") review.step(this, 1);
      else if (event.altKey && event.key === "ArrowUp") review.step(this, -1);
      else return;
      event.preventDefault();
    };
  }

  get isUntouched() {
    return this.state !== "edited" && this.state !== "confirmed";
  }

  get faults() {
    const isLong = this.limit && [...this.text.replace(INLINE_TAG, "")].length > this.limit;
    return [...new Set(this.warnings.concat(isLong ? `over ${this.limit} characters` : []))];
  }

  part(name) {
    return this.row.querySelector(`.${name}`);
  }

  write(texts) {
    for (const [name, text] of Object.entries(texts)) this.part(name).textContent = text;
  }

  /** The server's translation. What a person has typed is never replaced. */
  receive({ translation, confidence, origin, warnings, match }) {
    if (!this.isUntouched) return;
    if (this.text !== undefined && this.text !== translation) this.state = "updated";
    if (this.text !== translation) this.text = this.box.value = translation;
    Object.assign(this, { confidence, origin, warnings, match });
    this.show();
  }

  edit(text) {
    if (this.box.value !== text) this.box.value = text;
    Object.assign(this, { text, state: "edited", origin: "machine", warnings: [] });
    this.box.focus();
    this.show();
    this.review.changed();
  }

  async confirm() {
    const { review, text } = this;
    this.state = "edited";  // So that no update replaces the text that is being taught.
    try {
      await ask("suggest", { ...review.languages, q: this.source, s: text });
    } catch (error) {
      return this.write({ warnings: error.message });
    }
    if (this.text !== text) return;
    Object.assign(this, { state: "confirmed", origin: "person", confidence: 100, warnings: [] });
    this.show();
    review.changed();
    reporting(() => review.goOnFrom(this));
  }

  show() {
    const { confidence, match, state } = this;
    this.row.dataset.state = state;
    this.row.dataset.band =
      confidence < LOW_CONFIDENCE ? "low" : confidence < HIGH_CONFIDENCE ? "middle" : "high";
    this.write({
      confidence: state === "confirmed" ? "✓" : confidence,
      state: state || (this.origin === "memory" ? "memory" : "confidence"),
      warnings: this.faults.join("; "),
    });
    this.part("match").hidden = !match || match.target === this.text || state === "confirmed";
    if (match) {
      this.write({
        similarity: `${Math.floor(100 * match.similarity)}% match`,
        "match-source": match.source,
        "match-target": match.target,
      });
    }
  }
}

class Review {
  pass = 0;  // Counts passes of translation. A later one ends an earlier one.
  isSaved = true;

  /** `upload` names the languages, the file and its columns. */
  constructor(upload, gaps) {
    this.upload = upload;
    this.languages = { source: upload.source, target: upload.target };
    this.segments = gaps.map((gap, index) => new Segment(this, gap, index));
    this.shown = [];
  }

  async start() {
    element("name").textContent = this.upload.file.name;
    element("segments").replaceChildren();
    element("review").hidden = false;
    element("download").disabled = true;
    if (!(await this.translate(this.segments, "Translating"))) return;
    element("download").disabled = false;
    this.sort();
    this.shown[0].box.focus();
  }

  /** Whether it got to the end. */
  async translate(segments, activity) {
    const pass = ++this.pass;
    for (let at = 0; at < segments.length; at += BLOCK_SEGMENTS) {
      this.showStatus(at ? `${activity}: ${at} of ${segments.length}` : `${activity}…`);
      const block = segments.slice(at, at + BLOCK_SEGMENTS);
      const gaps = block.map(({ source, limit }) => [source, limit]);
      const details = await (await ask("page/details", { ...this.languages, gaps })).json();
      if (pass !== this.pass || review !== this) return false;
      block.forEach((segment, n) => segment.receive(details[n]));
    }
    this.showStatus();
    return true;
  }

  /** After a correction, what is left is translated again, nearest first. */
  goOnFrom(segment) {
    const at = this.shown.indexOf(segment);
    const next = [...this.shown.slice(at), ...this.shown.slice(0, at)];
    const unconfirmed = next.find(({ state }) => state !== "confirmed");
    if (segment.row.contains(document.activeElement)) (unconfirmed?.box ?? element("download")).focus();
    return this.translate(next.filter(({ isUntouched }) => isUntouched), "Updating the rest");
  }

  step(segment, by) {
    this.shown[this.shown.indexOf(segment) + by]?.box.focus();
  }

  sort() {
    const key = element("order").value;
    this.shown = this.segments.toSorted((a, b) => a[key] - b[key]);
    element("segments").replaceChildren(...this.shown.map(({ row }) => row));
  }

  changed() {
    this.isSaved = false;
    this.showStatus();
  }

  showStatus(activity) {
    const count = (state) => this.segments.filter((segment) => segment.state === state).length;
    const parts = [
      `${count("confirmed")} of ${this.segments.length} confirmed`,
      count("updated") && `${count("updated")} updated by your corrections`,
      activity,
    ];
    element("status").textContent = parts.filter(Boolean).join(" · ");
  }

  async download() {
    const translations = JSON.stringify(
      this.segments.map(({ text, confidence, origin, faults }) => [text, confidence, origin, faults]),
    );
    const content = await (await ask("page/result", { ...this.upload, translations })).blob();
    const name = this.upload.file.name.replace(/\.(gz|bz2|xz)$/i, "").replace(/\.pot$/i, ".po");
    const link = document.createElement("a");
    link.href = URL.createObjectURL(content);
    link.download = name.replace(/(\.[^.]*)?$/, `.${this.languages.target}$1`);
    link.click();
    URL.revokeObjectURL(link.href);
    this.isSaved = true;
  }
}

async function open(original) {
  if (review?.isSaved === false && !confirm("Your work is not downloaded yet. Leave it?")) return;
  // A copy, so that the download works even if the file is changed or moved meanwhile.
  const file = new File([await original.arrayBuffer()], original.name);
  const { source, target } = (await pairs)[element("pair").selectedIndex];
  const upload = { source, target, file };
  const columns = ["source-column", "target-column"].map((id) => element(id).value.trim());
  if (columns.every(Boolean)) {
    upload.columns = JSON.stringify(columns.map((name) => (/^\d+$/.test(name) ? +name : name)));
  }
  review = new Review(upload, await (await ask("page/segments", upload)).json());
  await review.start();
}

function isShortcut(event, key) {
  return (event.ctrlKey || event.metaKey) && event.key === key;
}

element("input").onsubmit = (event) => {
  event.preventDefault();
  reporting(() => open(new File([element("text").value], "text.txt")));
};
element("text").onkeydown = (event) => {
  if (isShortcut(event, "Enter")) element("input").requestSubmit();
};
element("choose").onclick = () => element("file").click();
element("file").onchange = async ({ target }) => {
  if (target.files.length) await reporting(() => open(target.files[0]));
  target.value = "";
};
element("order").onchange = () => element("download").disabled || review.sort();
element("download").onclick = () => reporting(() => review.download());
document.ondragover = (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
};
document.ondrop = (event) => {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  reporting(() => open(file));
};
document.onkeydown = (event) => {
  if (!review || !isShortcut(event, "s")) return;
  event.preventDefault();
  element("download").click();
};
window.onbeforeunload = (event) => {
  if (review?.isSaved === false) event.preventDefault();
};

reporting(async () => element("pair").append(...(await pairs).map(({ name }) => new Option(name))));
