// The page's state: which conversation is open, and what the next question follows up.

/** @import {Info, Table, Turn, TurnRequest} from "./api.js" */
/** @import {Next} from "./drafts.js" */
import { forPage } from "./advice.js";
import { call, download, get, takeToken, takeTurn } from "./api.js";
import { browseTables, browseTaught } from "./catalog.js";
import { button, find, make, messageOf } from "./dom.js";
import { changeDraft, dropDraft, keepForm, readDraft } from "./drafts.js";
import { listConversations, showMenu } from "./menu.js";
import { review } from "./review.js";
import { allowsFollowUp, pendingView, turnView } from "./turn.js";

const question = find("#question", HTMLTextAreaElement);
const composer = find("#composer", HTMLFormElement);
const send = find("#send", HTMLButtonElement);
const model = find("#model", HTMLSelectElement);
const turnList = find("#turns", HTMLElement);
const alertLine = find("#alert", HTMLElement);
const statusLine = find("#status", HTMLElement);

/** @type {Info} */
let info = { database: "", models: [], analyses: [], teaches: false };
/** Empty until a new conversation's first question. */
let conversation = "";
/** @type {Turn[]} */
let turns = [];
/** @type {number[]} */
let withdrawn = [];
/** @type {Next} */
let next = { turn: null, certain: false };
let busy = false;
let stopping = false;

/** @param {unknown} failure */
function warn(failure) {
  alertLine.textContent = forPage(messageOf(failure));
}

function clearWarning() {
  alertLine.textContent = "";
}

/** Ask stays where it is, so that the second click of a double click does not land on Stop. @param {boolean} now */
function setBusy(now) {
  busy = now;
  stopping = false;
  send.disabled = now;
  find("#stop", HTMLElement).hidden = !now;
}

/** Refuses what cannot be done while a turn is running. */
function isFree() {
  clearWarning();
  if (busy) warn("A question is still at work. Wait for it, or stop it.");
  return !busy;
}

/** A turn that the server has not begun cannot be cancelled, so each of its stages calls this again. */
function stop() {
  stopping = true;
  if (conversation) call("POST", `conversations/${conversation}/cancel`).catch(warn);
}

/** @param {number | null} number @param {boolean} certain */
function follow(number, certain = false) {
  const turn = number === null ? undefined : turns[number];
  next = { turn: turn ? number : null, certain };
  const asksBack = Boolean(turn?.problem?.readings);
  const how = asksBack ? "Answering" : certain ? "Following up" : "May follow up";
  find("#following", HTMLElement).hidden = !turn;
  find("#following span", HTMLElement).textContent = `${how}: ${turn?.query.steps.join(" → ") || turn?.said}`;
  question.placeholder = !turn ? "Ask a question" : asksBack ? "Your answer" : "Refine it, or ask anew";
}

/** The user's own choice of what to follow up, which is kept. @param {number | null} number */
function chooseToFollow(number) {
  follow(number, true);
  changeDraft(conversation, { next });
  question.focus();
}

/** @param {string} text */
function setQuestion(text) {
  question.value = text;
  changeDraft(conversation, { question: text });
}

/** @param {number} about */
function view(about) {
  const { results, query, said, about: origin } = turns[about];
  return turnView(turns, about, withdrawn.includes(about), {
    info,
    answer: [...results, ...(turns[origin ?? about]?.results ?? [])].find((result) => !result.analysis),
    form: readDraft(conversation).forms[about],
    keepForm: (form) => keepForm(conversation, about, form),
    take: (words, request) => take(words, { ...request, about }),
    ask: (text, follows) => take(text, { question: text, about: follows }),
    follow: () => chooseToFollow(about),
    download: (format) => {
      const name = [...query.steps, results[0]?.analysis ? said : ""].join(" ");
      return download(conversation, about, format, name).then(clearWarning, warn);
    },
  });
}

/** Returns whether the turn can be followed up. @param {string} said @param {TurnRequest} request */
async function take(said, request) {
  if (!isFree()) return false;
  setBusy(true);
  const pending = pendingView(said);
  turnList.append(pending.element);
  pending.element.scrollIntoView();
  try {
    if (!conversation) {
      conversation = (await (await call("POST", "conversations", { title: said })).json()).id;
      history.pushState(null, "", `#${conversation}`);
    }
    const taken = await takeTurn(
      conversation,
      { ...request, model: model.value || undefined },
      {
        result: pending.showResult,
        stage: (stage, seconds) => {
          if (stopping) stop();
          pending.showStage(`${stage} · ${seconds} s`);
          if (statusLine.textContent !== stage) statusLine.textContent = stage;
        },
      },
    );
    pending.element.remove();
    await showTaken(taken, request);
    return allowsFollowUp(taken.turn);
  } catch (failure) {
    pending.element.remove();
    warn(failure);
    return false;
  } finally {
    setBusy(false);
    refreshMenu().catch(warn);
  }
}

/** @param {{number: number, turn: Turn, withdrawn: number[]}} taken @param {TurnRequest} request */
async function showTaken({ number, turn, withdrawn: nowWithdrawn }, { about, argument, feedback }) {
  const changed = nowWithdrawn.filter((one) => !withdrawn.includes(one));
  if (about !== undefined && argument !== undefined) {
    keepForm(conversation, about, undefined);
    changed.push(about);
  }
  // SQL that failed goes with its error, to be mended there.
  if (feedback === "edit" && !turn.withdraws) keepForm(conversation, number, { kind: "edit", text: argument ?? "" });
  withdrawn = nowWithdrawn;
  if (number === turns.length) {
    turns.push(turn);
    for (const one of changed) turnList.children[one]?.replaceWith(view(one));
    turnList.append(view(number));
  } else {
    // Another tab or the shell has added to the conversation.
    showTurns(await get(`conversations/${conversation}`));
  }
  const shown = find(`#turns > :nth-child(${number + 1})`, HTMLElement);
  shown.scrollIntoView();
  clearWarning();
  statusLine.textContent = turn.problem?.readings?.question ?? forPage(turn.problem?.message ?? "Answered");
  if (allowsFollowUp(turn)) {
    follow(number);
    changeDraft(conversation, { next: undefined });
  }
  // The keyboard goes on from the new turn, and not from a button that has scrolled away.
  if (document.activeElement !== question) {
    (shown.querySelector("textarea") ?? Object.assign(shown, { tabIndex: -1 })).focus({ preventScroll: true });
  }
}

/** @param {{turns: Turn[], withdrawn: number[]}} saved */
function showTurns(saved) {
  ({ turns, withdrawn } = saved);
  turnList.replaceChildren(...turns.map((_, number) => view(number)));
}

/** Shows the conversation that the address names, or a new one. */
async function showAddressed() {
  const address = location.hash;
  const id = address.slice(1);
  const none = { turns: [], withdrawn: [] };
  const saved = id ? await get(`conversations/${encodeURIComponent(id)}`).catch(warn) : none;
  if (address !== location.hash || busy) return;
  conversation = saved ? id : "";
  if (!saved) history.replaceState(null, "", "/");
  showMenu(false);
  showTurns(saved ?? none);
  turnList.lastElementChild?.scrollIntoView();
  const draft = readDraft(conversation);
  follow(draft.next ? draft.next.turn : turns.findLastIndex(allowsFollowUp), draft.next?.certain);
  question.value = draft.question;
  question.focus();
  await refreshMenu();
}

/** @param {string} id empty for a new one */
async function open(id) {
  if (!isFree()) return;
  if (id !== conversation) history.pushState(null, "", id ? `#${id}` : "/");
  await showAddressed();
}

/** @param {string} id @param {string} title */
async function remove(id, title) {
  if (!isFree() || !confirm(`Delete the conversation “${title}”?`)) return;
  await call("DELETE", `conversations/${id}`);
  dropDraft(id);
  if (id !== conversation) return refreshMenu();
  history.replaceState(null, "", "/");
  await showAddressed();
}

/** @returns {Promise<void>} */
function refreshMenu() {
  return listConversations(
    conversation,
    (id) => open(id).catch(warn),
    (id, title) => remove(id, title).catch(warn),
  );
}

async function offerStarters() {
  /** @type {Table[]} */
  const tables = await get("tables");
  const starters = [
    "Which tables are there?",
    ...tables.slice(0, 2).map(({ name }) => `Show a few ${name.replaceAll("_", " ")}`),
  ];
  find("#starters", HTMLElement).replaceChildren(
    ...starters.map((text) => button(text, () => take(text, { question: text }))),
  );
}

async function start() {
  takeToken();
  info = await get("info");
  find("#database", HTMLElement).textContent = info.database;
  find("#open-review", HTMLElement).hidden = !info.teaches;
  model.replaceChildren(...info.models.map((name) => make("option", { value: name }, name)));
  model.hidden = false;
  model.disabled = info.models.length < 2;
  await showAddressed();
  await offerStarters();
}

composer.onsubmit = async (event) => {
  event.preventDefault();
  const text = question.value.trim();
  if (!text || !isFree()) return;
  setQuestion("");
  question.focus();
  const follows = { [next.certain ? "about" : "after"]: next.turn ?? undefined };
  // A question that led nowhere comes back, to be reworded.
  if (!(await take(text, { question: text, ...follows })) && !question.value) {
    setQuestion(text);
    question.select();
  }
};
question.oninput = () => {
  clearWarning();
  changeDraft(conversation, { question: question.value });
};
question.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    composer.requestSubmit();
  }
};
// A question that fails at once is back in the field before the second click.
send.onclick = (event) => (event.detail > 1 ? event.preventDefault() : undefined);
find("#stop", HTMLElement).onclick = () => {
  question.focus();
  stop();
};
// Wherever the focus is, Escape stops a running turn before it closes a form.
document.addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Escape" || event.isComposing || document.querySelector("dialog[open]")) return;
    clearWarning();
    if (!busy) return;
    event.stopPropagation();
    stop();
  },
  { capture: true },
);
find("#following button", HTMLElement).onclick = () => chooseToFollow(null);
find("#side", HTMLElement).addEventListener("click", clearWarning, { capture: true });
find("#new", HTMLElement).onclick = () => open("").catch(warn);
find("#open-tables", HTMLElement).onclick = browseTables;
find("#open-taught", HTMLElement).onclick = () => browseTaught(info.teaches);
find("#open-review", HTMLElement).onclick = () => review();
window.onpopstate = () => {
  // A restarted server's address differs only after the #, which does not load the page again.
  if (takeToken()) return location.reload();
  document.querySelector("dialog")?.close();
  if (isFree()) showAddressed().catch(warn);
  else history.pushState(null, "", `#${conversation}`);
};

start().catch(warn);
