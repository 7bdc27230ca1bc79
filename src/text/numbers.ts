const FRACTION = String.raw`(?:1/[1-4]\.\d\d?|1/[2-48]|2/3|3/[48]|[57]/8|\d\d?/(?:16|32|64))(?![\d/]|\.\d)`;
/** A number that goes on from a Latin letter is a part of a code. */
const LEAD = String.raw`(?<![A-Za-z])[1-9]\d{0,2}`;

/** `8 1/2`, `12-5/8`, `1/2.8`, `1,920`, `1,02,400`, `1'000`, `0,75`, `15.6`, `.5`; or, with a decimal comma, `1.920` and `10 000`. */
export function numberPattern(decimalComma: boolean): string {
  return [
    String.raw`(?<![\d/])(?:\d{1,4}[ -])?${FRACTION}`,
    String.raw`\d*[¼½¾]`,
    String.raw`${LEAD}(?:['’\u202f\u2009]\d{3})+(?!\d)(?:[.,]\d\d?(?!\d))?`,
    ...(decimalComma
      ? [String.raw`${LEAD}(?:(?:\.\d{3})+|(?:[ \u00a0]\d00|\u00a0\d{3})+)(?!\d)(?:,\d\d?(?!\d))?`]
      : [String.raw`(?<![\d,])[1-9]\d?(?:,\d\d)+,\d{3}(?![\d,])`]),
    String.raw`${LEAD}(?:,\d{3})+(?!\d)(?:\.\d+)?`,
    String.raw`\d+\.\d+`,
    String.raw`(?<![\d,A-Za-z])(?:\d+,\d\d?|0,\d+)(?!\d|,\d)`,
    String.raw`\d+`,
    String.raw`(?<![^ (])\.\d+`,
  ].join('|');
}

/** The amount of a match of `numberPattern`. Undefined for a code, whose leading zeros and every digit count. */
export function amountOf(spelling: string, decimalComma: boolean): number | undefined {
  if (/^0\d|\d{15}/.test(spelling)) return undefined;
  const fraction = /^(\d*?)[ -]?(\d+)\/([\d.]+)$/.exec(
    spelling.replace(/[¼½¾]/, (sign) => ` ${sign.normalize('NFKD').replace('⁄', '/')}`),
  );
  if (fraction) return Number(fraction[1]) + Number(fraction[2]) / Number(fraction[3]);
  const digits = spelling.replace(/['’\s]/g, '');
  // Tables are often written by software in English, so `40,000` is forty thousand in any language.
  if (/^[1-9][\d,]*,000$|,\d+,/.test(digits)) return Number(digits.replaceAll(',', ''));
  const grouping = decimalComma ? /(?<=^[1-9][\d.]*)\.(?=\d{3}(?!\d))|,(?=\d{3}\.)/g : /(?<!^0),(?=\d{3})/g;
  return Number(digits.replace(grouping, '').replace(',', '.'));
}
