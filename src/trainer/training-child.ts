import { loadModel } from '../model/load.js';
import { withTeaching } from '../model/teaching.js';
import { train } from '../model/train.js';
import type { TrainProgress } from '../model/types.js';
import { messageOf } from '../util/error.js';
import { AnswerBook } from '../review/answer-book.js';
import { lessonOf } from '../review/teach.js';
import { gate, unseenBy } from './gate.js';
import type { Candidate, ChildMessage, Task } from './training-process.js';

const parent = Number(process.argv[2]);
const TRAINING_SHARE = 0.9;
let reported: TrainProgress = { stage: '', done: 0 };

function tell(message: ChildMessage): void {
  process.send!(message);
}

function report(progress: TrainProgress): void {
  // Training blocks the event loop, so `disconnect` would come too late to end an orphan.
  if (process.ppid !== parent) process.exit(1);
  if (progress.stage === reported.stage && progress.done < reported.done + 0.01) return;
  reported = progress;
  tell({ progress });
}

async function trainAndTeach({ pairs, settings, answers }: Exclude<Task['candidate'], Buffer>): Promise<Buffer> {
  const onProgress = ({ stage, done }: TrainProgress): void => report({ stage, done: done * TRAINING_SHARE });
  const model = await train(pairs, { ...settings, onProgress });
  if (answers.length === 0) return model.toBytes();
  return withTeaching(model.toBytes(), (await lessonOf(model, new AnswerBook(answers), pairs)).teaching);
}

async function perform(task: Task): Promise<Candidate> {
  const bytes = 'pairs' in task.candidate ? await trainAndTeach(task.candidate) : task.candidate;
  report({ stage: 'gate', done: TRAINING_SHARE });
  // What is checked is the file that the workers would get, so one that doesn't load never reaches them.
  const candidate = await loadModel(bytes);
  const current = task.current && (await loadModel(task.current));
  const labelled = unseenBy([bytes, task.current], task.labelled);
  return { bytes, info: candidate.info, gate: gate(candidate, current, { ...task, labelled }) };
}

// Ctrl-C reaches the whole process group, and the parent must put the job back before this process ends.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', () => process.exit(1));
process.on('message', (task: Task) => {
  perform(task).then(
    (candidate) => tell({ candidate }),
    (error) => tell({ error: messageOf(error) }),
  );
});
