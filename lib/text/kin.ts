// Other terms that a term may stand for.
import { termsOf } from "./terms";

/** People ask to "pay" where the tool is `transfer`. */
const SYNONYMS = [
  "pay payment transfer wire remit settle 付款 支付 转账 汇款",
  "refund reimburse 退款 报销",
  "buy purchase order 采购",
  "delete remove drop purge erase wipe rm 删除 删掉 清理",
  "email mail message notify 邮件 通知",
  "calendar meeting event schedule book 会议 日程",
  "deploy release ship rollout 部署 发布 上线",
  "sql query database 查询",
  "shell command bash terminal 命令",
  "salary compensation wage 工资 薪资 调薪",
  "grant permission access 权限",
].map(termsOf);

export function synonymsOf(term: string): string[] {
  return SYNONYMS.find((group) => group.includes(term)) ?? [];
}

/** Whether `word` may be meant for `term`: it goes on from it, as "japanese" from "japan", or is one slip away. */
export function resembles(word: string, term: string): boolean {
  return (term.length >= 5 && word.startsWith(term)) || isOneSlipFrom(word, term);
}

/** One letter added, left out, changed or swapped with the next. */
function isOneSlipFrom(a: string, b: string): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [x, y] = [a.slice(same), b.slice(same)];
  return (
    x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1) || x === `${y[1]}${y[0]}${y.slice(2)}`
  );
}
