export type PagesRequests = Record<never, never>;

export type PagesState = Record<never, never>;
