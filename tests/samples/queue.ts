import type { Job } from "@/jobs";
import legacy = require("./legacy");

export const RETRIES: number = 3;

// What a queue can do.
export interface Runner<T> extends Closable {
  run(job: T): Promise<void>;
}

export type Outcome = "done" | Failure;

enum State {
  Idle,
}

@Injectable()
export abstract class Queue extends Base implements Runner<Job> {
  private readonly size = 8;

  @Timed()
  async run(job: Job): Promise<void> {
    await this.pool.submit(job);
  }

  abstract drain(): void;
}

export namespace Queues {
  export function create(): Queue {
    return new MemoryQueue();
  }
}
