// Writes numbers for reading. Downloads keep every digit.

const NUMBER = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i;
const LONG_TAIL = /\.\d{7}|e/i;
const EXACT_COLUMN = /(^|[_ ])(id|code|key|lat|latitude|lng|lon|longitude)$/i;

/**
 * Returns how to show the values of a column of numbers. One with long tails of decimals, as averages and forecasts
 * have, is rounded, all to the same place. Whole numbers, such as ids and years, never lose a digit or gain a comma.
 * @param {string} name @param {(string | null)[]} values @returns {(value: string) => string}
 */
export function columnRounder(name, values) {
  const numbers = values.flatMap((value) => (value && NUMBER.test(value) ? [value] : []));
  if (EXACT_COLUMN.test(name) || !numbers.some((value) => LONG_TAIL.test(value))) return (value) => value;
  const sizes = numbers.map((value) => Math.abs(Number(value))).filter((size) => size > 0);
  const typical = sizes.sort((one, other) => one - other)[sizes.length >> 1] ?? 1;
  const digits = sizes.every(Number.isInteger) ? 0 : Math.min(8, Math.max(2, 2 - Math.floor(Math.log10(typical))));
  const fixed = new Intl.NumberFormat("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    useGrouping: false,
  });
  return (value) => {
    const size = Math.abs(Number(value));
    if (!NUMBER.test(value) || size >= 1e21) return value;
    // Given text, the format is exact beyond the 15 digits of a double. What is not zero is never shown as zero.
    return size > 0 && size < 10 ** -digits
      ? Number(value).toPrecision(2)
      : fixed.format(/** @type {`${number}`} */ (value));
  };
}

/** @param {number} amount */
export function formatAmount(amount) {
  if (Math.abs(amount) < 1) return amount.toLocaleString("en", { maximumSignificantDigits: 3 });
  const digits = Number.isInteger(amount) ? 0 : 2;
  return amount.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** The labels of an axis, short where that keeps them apart. @param {number[]} ticks */
export function formatTicks(ticks) {
  const notation = ticks.some((tick) => Math.abs(tick) >= 10_000) ? "compact" : "standard";
  return ticks.map((tick) => tick.toLocaleString("en", { notation, maximumSignificantDigits: 12, useGrouping: false }));
}
