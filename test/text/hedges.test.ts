import { expect, it } from 'vitest';
import { Parser } from '../../src/align/parse.js';
import { OUT_OF_REACH } from '../../src/text/hedges.js';
import { HEDGE_KINDS } from '../../src/text/languages/language.js';

/** The kinds of hedge that reach the words in brackets. */
function hedgesOn(marked, language = 'en') {
  const [start, end] = [marked.indexOf('«'), marked.indexOf('»') - 1];
  const { words, hedges } = new Parser({ language }).parse({ text: marked.replace(/[«»]/g, ''), mr: [] });
  const range = {
    from: words.findIndex((word) => word.start === start),
    to: words.findIndex((word) => word.end === end) + 1,
  };
  return HEDGE_KINDS.filter((kind) => Math.min(hedges.before(kind, range), hedges.after(kind, range)) < OUT_OF_REACH);
}

it.each([
  ['it is not really «waterproof»', ['negation']],
  ["it isn't «waterproof»", ['negation']],
  ['it isn’t «waterproof»', ['negation']],
  ['not sold in red, green or «blue»', ['negation']],
  ['«batteries» are not included', ['negation']],
  ['a «latex»-free strap', ['negation']],
  ['«Waterproof»: No. Light.', ['negation']],
  ['free of «latex»', ['negation']],
  ['not heavy, «waterproof»', []],
  ['not heavy but «waterproof»', []],
  ['not only «waterproof»', []],
  ['a T shirt that is «waterproof»', []],
  ['«Waterproof»: no leaks', []],
  ['«red» - free returns', []],
  ['a slim fit «cotton» shirt', []],
  ['the «Oddny» latex-free strap', []],
  ['holds up to «2 kg»', ['limit']],
  ['up to 2 kg, «red»', []],
  ['holds up to 2 kg or «3 l»', ['limit']],
  ['costs more than £30 at a «low» rating', []],
  ['faster than the 9th «Oddny»', ['comparison']],
  ['«Drive 450» Max-Q design', []],
  ['a free-standing «oak» shelf', []],
  ['«lid» sold separately', ['offer']],
  ['compatible with Pinyon, «Oddny» and others', ['fit']],
  ['lighter than the «Oddny»', ['comparison']],
])('%s: %j', (text, kinds) => expect(hedgesOn(text)).toEqual(kinds));

it.each([
  ['de', 'Jacke ohne «Kapuze»', 'negation'],
  ['de', 'erweiterbar bis zu «64 GB»', 'limit'],
  ['es', '«pilas» no incluidas', 'negation'],
  ['pt', 'casaco sem «capuz»', 'negation'],
  ['fr', "jusqu'à «64 Go»", 'limit'],
  ['it', 'giacca senza «cappuccio»', 'negation'],
  ['ru', 'куртка без «капюшона»', 'negation'],
  ['id', 'jaket tanpa «saku»', 'negation'],
  ['zh', '没有«遥控器»', 'negation'],
  ['ja', '«リモコン»なし', 'negation'],
])('%s: %s has a %s', (language, text, kind) => expect(hedgesOn(text, language)).toEqual([kind]));

it("one language's negation is another's preposition", () => {
  expect(hedgesOn('feito no «Brasil»', 'pt')).toEqual([]);
});
