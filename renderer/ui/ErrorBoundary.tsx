import { Component, type ReactNode } from 'react';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { translator } from '../state/texts.ts';
import { Button } from './Button.tsx';
import { ProblemNote } from './ProblemNote.tsx';

interface State {
  problem?: Problem;
}

/** Keeps a failure to draw within the part that failed. */
export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { problem: problemOf(error) };
  }

  override render(): ReactNode {
    if (!this.state.problem) return this.props.children;
    return (
      <div className="m-auto max-w-140 p-4">
        <ProblemNote problem={this.state.problem}>
          <Button onClick={() => this.setState({ problem: undefined })}>{translator.t('common.retry')}</Button>
        </ProblemNote>
      </div>
    );
  }
}
