// Numbers for people.

const prefixes = [
  [1e12, "T"],
  [1e9, "G"],
  [1e6, "M"],
  [1e3, "k"],
  [1, ""],
  [1e-3, "m"],
  [1e-6, "µ"],
] as const;

export function decimal(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  const size = Math.abs(value);
  const short = size >= 10 ** (digits - 2) ? value.toFixed(digits > 3 ? 2 : 0) : value.toPrecision(digits);
  const text = size !== 0 && size < 1e-3 ? value.toExponential(1) : String(Number(short));
  return text.replace(/^-/, "−");
}

const usualDigits = 3;
/** These tell any two of the engine's 32-bit floats apart. */
const maxDigits = 9;

const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits));

/** With a metric prefix: "1.25 kN". */
export function quantity(value: number, unit: string, digits = usualDigits): string {
  if (!Number.isFinite(value)) return `${decimal(value)} ${unit}`;
  // Rounded first, so that 999.9 becomes "1 k" and not "1000".
  const near = rounded(value, digits);
  const [factor, prefix] = prefixes.find(([least]) => Math.abs(near) >= least) ?? [1, ""];
  return `${String(rounded(near / factor, digits)).replace(/^-/, "−")} ${prefix}${unit}`;
}

/** Three, or more if two numbers that differ would look the same. */
export function digitsToTellApart(a: number, b: number): number {
  let digits = usualDigits;
  while (a !== b && digits < maxDigits && rounded(a, digits) === rounded(b, digits)) digits++;
  return digits;
}

/** The shortest text that reads back as the same 32-bit float, with no digit of its whole part rounded. */
export function exact(value: number, unit: string): string {
  let digits = Math.min(Math.abs(value).toFixed(0).length, maxDigits);
  while (digits < maxDigits && Math.fround(rounded(value, digits)) !== Math.fround(value)) digits++;
  return `${value.toLocaleString("en-US", { maximumSignificantDigits: digits })} ${unit}`;
}

export const whole = (value: number): string => value.toLocaleString("en-US");
export const percent = (share: number): string => `${decimal(Math.round(100 * share))}%`;
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${whole(count)} ${count === 1 ? one : many}`;

/** "1:02.50" */
export function clock(tick: number, tickRate: number): string {
  const hundredths = Math.floor((100 * tick) / tickRate);
  const seconds = ((hundredths % 6000) / 100).toFixed(2).padStart(5, "0");
  return `${Math.floor(hundredths / 6000)}:${seconds}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
