import { parseKnown } from '../../clean/parse-known.js';
import { custom } from '../setting.js';

export const knownSettings = {
  known: custom(
    'What you know of each slot: values (one or several), unit, allowed, unknown and add. A mapping in the config file, or JSON',
    (given) => parseKnown(typeof given === 'string' ? JSON.parse(given) : given),
    { placeholder: 'JSON' },
  ),
};
