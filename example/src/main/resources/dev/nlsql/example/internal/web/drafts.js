// What has been typed or chosen in a conversation and not sent yet. It outlasts a reload and a visit to another one.

/**
 * What the next question does: it follows up `turn` if it is `certain` or does not stand on its own.
 * @typedef {{turn: number | null, certain: boolean}} Next
 * @typedef {{kind: string, text: string}} OpenForm
 * @typedef {{question: string, next?: Next, forms: Record<number, OpenForm | undefined>}} Draft
 */

/** @param {string} conversation @returns {Draft} */
export function readDraft(conversation) {
  return { question: "", forms: {}, ...JSON.parse(sessionStorage.getItem(`draft:${conversation}`) ?? "{}") };
}

/** @param {string} conversation @param {Partial<Draft>} change */
export function changeDraft(conversation, change) {
  sessionStorage.setItem(`draft:${conversation}`, JSON.stringify({ ...readDraft(conversation), ...change }));
}

/** @param {string} conversation @param {number} turn @param {OpenForm | undefined} form */
export function keepForm(conversation, turn, form) {
  changeDraft(conversation, { forms: { ...readDraft(conversation).forms, [turn]: form } });
}

/** @param {string} conversation */
export function dropDraft(conversation) {
  sessionStorage.removeItem(`draft:${conversation}`);
}
