import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    objectGone: "A saved copy is missing from the data folder, or damaged.",
    tooMuch: (files: number, gigabytes: number) =>
      `The workspace holds over ${files.toLocaleString("en")} files or ${gigabytes} GB. Add what is generated to .gitignore, or open a smaller folder.`,
    changedMeanwhile: "It changed a moment ago.",
    behindLink: "Its folder has become a link.",
    folderInPlace: "A folder with other files in it is in its place.",
    nameTaken: "Another file has its name, perhaps in another letter case.",
  },
  {
    objectGone: "数据文件夹中保存的副本已丢失或损坏。",
    tooMuch: (files, gigabytes) =>
      `工作区的文件超过 ${files.toLocaleString("en")} 个或 ${gigabytes} GB。请把生成的文件加入 .gitignore，或打开更小的文件夹。`,
    changedMeanwhile: "它刚刚又被改动了。",
    behindLink: "它所在的文件夹已变成链接。",
    folderInPlace: "它的位置上是一个装有其他文件的文件夹。",
    nameTaken: "已有同名文件（大小写可能不同）。",
  },
);
