export const MODES = ["chat", "plan", "agent"] as const;
export type Mode = (typeof MODES)[number];

export const PRESETS = ["ask", "review", "autopilot", "full"] as const;
export type Preset = (typeof PRESETS)[number];
