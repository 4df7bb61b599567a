/** When a run's agents changed things, so that what is seen of a page can be told as before or after. */
export class ChangeTimes implements AsyncDisposable {
  /** The first edit of the latest turn that made one. */
  firstEdit = 0;
  /** The latest edit or command. */
  last = 0;
  #editingTurn?: number;

  note(turn: number | undefined, isEdit: boolean): void {
    this.last = Date.now();
    if (!isEdit || turn === this.#editingTurn) return;
    this.#editingTurn = turn;
    this.firstEdit = this.last;
  }

  async [Symbol.asyncDispose](): Promise<void> {}
}
