import { rejectsSettings } from '../rejects.js';
import { integer } from '../setting.js';
import { backendSettings, cleaningSettings } from './cleaning.js';
import { fileSettings } from './mapping.js';
import { trainingSettings } from './training.js';

/** What `clean` and `review` share: how to read files, train on them and clean them. */
export const fileCleaningSettings = {
  ...rejectsSettings,
  ...cleaningSettings,
  ...fileSettings,
  processes: integer('Cleaning processes (default: one for each core, fewer for a small input)', { min: 1, max: 256 }),
  ...backendSettings,
  ...trainingSettings,
};
