export const skill = (name: string, description = `About ${name}.`, body = `BODY of ${name}`) =>
  `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`;
