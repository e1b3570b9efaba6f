// What the scripts that measure a page share.

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

export function report(what, value, digits, unit, budget, remark = "") {
  const amount = `${value.toFixed(digits).padStart(6)} ${unit.padEnd(2)}`;
  const verdict = value <= budget ? "ok    " : "MISSED";
  console.log(`  ${what.padEnd(14)}${amount}   at most ${`${budget} ${unit}`.padEnd(6)} ${verdict} ${remark}`.trimEnd());
}
