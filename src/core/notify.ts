/** Tells the user something that is neither a result nor a failure. */
export type Notify = (message: string) => void;
