import type { Settings, ValuesOf } from './setting.js';

export const EXIT = { done: 0, failed: 1, usage: 2, rejected: 3 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

/** The settings that were given on the command line, by their keys, as they were typed. */
export type Flags = ReadonlyMap<string, string | boolean>;

/**
 * Every declaration is loaded for `--help`, so its module imports nothing heavy: `run` does, with `await import()`.
 * An L2gaError from `run` is printed without a stack, and exits 2 if its code is `usage`, otherwise 1.
 */
export interface Command<S extends Settings = Settings> {
  name: string;
  summary: string;
  /** Positional arguments, spelled `<required>`, `[optional]` or `<several...>`, with their descriptions. */
  arguments?: Record<string, string>;
  settings: S;
  /** Whole command lines, for `--help` and the reference page. */
  examples?: string[];
  run(values: ValuesOf<S>, args: string[], flags: Flags): Promise<ExitStatus | void>;
}

/** `l2ga models list`. */
export interface CommandGroup {
  name: string;
  summary: string;
  subcommands: Command[];
  /** The subcommand that runs when none is named. */
  default?: string;
}

export function defineCommand<S extends Settings>(command: Command<S>): Command {
  return command;
}

/** Every command that can run, by the words that name it. */
export function runnable(commands: readonly (Command | CommandGroup)[]): Map<string, Command> {
  return new Map(
    commands.flatMap((each): [string, Command][] =>
      'subcommands' in each ? each.subcommands.map((sub) => [`${each.name} ${sub.name}`, sub]) : [[each.name, each]],
    ),
  );
}
