import { translated } from "../language.ts";

export const strings = translated(
  {
    copy: "Copy the code",
    copied: "Copied",
    insert: "Insert at the cursor",
    code: "Code",
    table: "Table",
    done: "Done",
    notDone: "Not done",
  },
  {
    copy: "复制代码",
    copied: "已复制",
    insert: "插入到光标处",
    code: "代码",
    table: "表格",
    done: "已完成",
    notDone: "未完成",
  },
);
