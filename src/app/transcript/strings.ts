import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    turnChanged: "That turn has changed in the file meanwhile. Look at it again first.",
  },
  {
    turnChanged: "这一轮的内容已在文件中改变，请重新查看后再操作。",
  },
);
