import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    turnChanged: "That turn has changed in the file meanwhile. Look at it again first.",
    sendSelection: (path: string) => `Send the selection in ${path} to the model?`,
    selectionWithheld: (path: string, reason: string) => `The selection in ${path} is not sent. ${reason}`,
  },
  {
    turnChanged: "这一轮的内容已在文件中改变，请重新查看后再操作。",
    sendSelection: (path) => `要把 ${path} 中选中的内容发送给模型吗？`,
    selectionWithheld: (path, reason) => `未发送 ${path} 中选中的内容。${reason}`,
  },
);
