// The driver's messages advise statements, which the page cannot run. This names the page's own way, or drops the advice.

/** @type {[RegExp, string][]} */
const REWORDINGS = [
  [/NLSQL TEACH(?: '[^\n]* AS '[^'\n]*')?/g, "“Give it the SQL”"],
  [/NLSQL FORGET(?: of the question)?/g, "“Forget”"],
  [/NLSQL REJECT/g, "“Reject”"],
  [/NLSQL APPROVE/g, "“Approve”"],
  [/NLSQL SHOW (?:TABLES|COLUMNS)/g, "“Tables” in the menu"],
  [/NLSQL SHOW (?:VERIFIED|MEMORY|REJECTED)(?: or NLSQL SHOW MEMORY)?/g, "“What it was taught”"],
  [/NLSQL (?:SHOW (?:PROPOSALS|UNVERIFIED|REPLACED)|CHECK CATALOG)/g, "“Review” in the menu"],
  [/\bFOR (FORECAST|ANOMALIES|CAUSES|CHART|SUMMARY|PYTHON|REPORT)\b(?! AT)/g, "This analysis"],
  [/ set the client's max rows,/g, ""],
  [/([.;]) [^.;\n]*\b(?:NLSQL [A-Z]{3}|ASK ')[^.\n]*\./g, "."],
];

/** @param {string} message */
export function forPage(message) {
  return REWORDINGS.reduce((text, [pattern, wording]) => text.replace(pattern, wording), message);
}
