import { countWhile, insert } from './sorted.ts';

/** A group, as far as its matches are counted here. */
export interface Counted {
  /** -1 once it is closed, since its id may then go to another. */
  id: number;
  /** The step that it was last counted in, and its place there. */
  step: Step<this> | undefined;
  place: number;
}

/** The matches of one step of a sliding window: pairs of a group and its count, end to end. */
export interface Step<Group> {
  index: number;
  pairs: (Group | number)[];
}

export type SavedStep = [index: number, pairs: number[]];

export function eachPair<Group>({ pairs }: Step<Group>, visit: (group: Group, count: number) => void): void {
  for (let i = 0; i < pairs.length; i += 2) visit(pairs[i] as Group, pairs[i + 1] as number);
}

/** Which groups matched in which steps. A move of the window thus touches only the groups that it changes. */
export class Steps<Group extends Counted> {
  /** By index. Steps with no match are left out. */
  readonly list: Step<Group>[] = [];

  add(index: number, group: Group): void {
    const { list } = this;
    let step = list[list.length - 1];
    if (step?.index !== index) {
      const place = countWhile(list, (other) => other.index <= index);
      step = list[place - 1]?.index === index ? list[place - 1]! : insert(list, place, { index, pairs: [] });
    }
    if (group.step === step) (step.pairs[group.place] as number)++;
    else {
      group.step = step;
      group.place = step.pairs.push(group, 1) - 1;
    }
  }

  /** Removes and returns the steps before `index`. */
  takeBefore(index: number): Step<Group>[] {
    const taken: Step<Group>[] = [];
    while (this.list.length > 0 && this.list[0]!.index < index) taken.push(this.list.shift()!);
    return taken;
  }

  /** A group's id, preceded by its count, negated, where that is not 1. */
  *save(): Iterable<SavedStep> {
    for (const step of this.list) {
      const numbers: number[] = [];
      eachPair(step, ({ id }, count) => {
        if (id >= 0 && count > 1) numbers.push(-count);
        if (id >= 0) numbers.push(id);
      });
      yield [step.index, numbers];
    }
  }

  load([index, numbers]: SavedStep, groups: readonly (Group | undefined)[]): void {
    const pairs: Step<Group>['pairs'] = [];
    numbers.forEach((id, i) => {
      if (id >= 0) pairs.push(groups[id]!, Math.max(1, -(numbers[i - 1] ?? 0)));
    });
    this.list.push({ index, pairs });
  }
}
