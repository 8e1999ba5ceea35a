// Simplified Chinese. Translated by a language model, and not checked by a native speaker. To correct a
// message, edit it here and run `node --test server/tests/page/languages.test.js`. See docs/developing.md.
//
// A space sets a name, a number or a Latin word apart from Chinese characters, but not from punctuation.
// 等级分 is a rating and 积分 is a tournament's points. 必胜 and 必败 are only for a forced result, and 证明
// only for what the solver has proved.

// @ts-nocheck The test compares each message with the English one, which has the types.

import { bidiIsolate } from "../board/format.js";

// protocol/js/board/messages.js

export const BOARD = {
  label: "棋盘",
  help: "用方向键选点，按住 Shift 一次移动十格，按 Enter 落子。按 L 跳到最后一手，按 M 跳到你的上一手。加号和减号用于缩放。",
  last: "最后一手",
  mine: "我的上一手",
  zoomIn: "放大",
  zoomOut: "缩小",
  banned: "黑方禁手",
  cell: (cell, content) => `${cell}：${content}`,
  empty: "空位",
  place: (row, col) => `第 ${row} 行第 ${col} 列`,
  colours: { black: "黑棋", white: "白棋" },
  choose: { black: "执黑", white: "执白" },
  connecting: "正在连接…",
  reconnecting: "连接已断开，正在重连…",
  stalled: "连接没有响应…",
  confirm: (cell) => `再点一次，落子 ${cell}`,
  confirmAdding: (cell) => `再点一次，在 ${cell} 加子，改由对手选色`,
  sending: (cell) => `正在发送 ${cell}…`,
  notSent: (cell) => `你下的 ${cell} 没有发送出去。`,
  maybeNotSent: (cell) => `你下的 ${cell} 可能没有发送出去。`,
  tooLong: (length, needed) => `连成 ${length} 子不算胜，必须恰好 ${needed} 子。`,
};

export const BOARD_ERRORS = {
  byCode: {
    no_such_room: "没有这个房间号的对局。",
    room_full: "座位已满。",
    bad_token: "这个座位已经不是你的了。",
    not_a_player: "你只是在观战。",
    not_started: "人到齐后对局才会开始。",
    stale: "局面刚刚有变，请再看一下。",
    game_over: "对局已结束。",
    not_your_turn: "还没轮到你。",
    out_of_bounds: "不能下在棋盘外。",
    occupied: "这里已经有棋子了。",
    not_allowed: "现在不能这样操作。",
    limit: "服务器已达到某项上限。",
    rate_limited: "操作太快了，请稍后再试。",
    unavailable: "服务器暂时无法保存数据，请稍后再试。",
    unauthorized: "须先登录本服务器的网站，才能在这里下棋。",
    forbidden: "黑方不能下在这里。",
    disconnected: "连接已断开，请等恢复后再试。",
    not_live: "这是之前的局面。",
    bad_server: "棋盘的服务器地址必须是 http 或 https 地址。",
    1008: "你已被本服务器封禁。",
    4001: "这个座位已在其他标签页或设备上打开。",
    4002: "本局的房间已关闭。",
    bad_rules: "服务器不接受这套规则。",
    bad_bot: "bot 属性必须是 easy、medium 或 hard。",
  },
  byCause: {
    too_long: "内容太长了。",
    blank: "没有可显示的内容。",
    control_character: "含有无法显示的字符。",
    half_character: "含有无法显示的字符。",
    column_full: "这一列已满。",
    match_only: "本局的座位由快速匹配分配。",
    seat_out: "该棋手已出局。",
    origin: "本服务器不允许从这个网站对局。",
    history_full: "这个房间已达到上限，请新开一局继续。",
    server_full: "服务器已满，请稍后再试。",
    game_too_large: "本局规模太大，服务器暂时无法承载。",
    room_unreadable: "服务器暂时无法打开本局，请稍后再试。",
    hosted: "这个房间只下一局，且不能更换棋手。",
    banned: "你已被本服务器封禁。",
    expired: "登录已过期。",
    erased: "该档案已注销。",
    address_full: "你所在的网络开启的对局太多，请稍后再试。",
    store_full: "服务器暂时没有空间创建新对局，请稍后再试。",
    must_choose: "请先选择执黑还是执白。",
    no_choice: "现在不需要选色。",
    rated: "等级分对局仅限有档案的棋手参加，每人一个座位。",
    too_many_names: "你已用过一百个不同的昵称，请从中选一个。",
    overtaken: "这个座位刚在别处打开了。",
    game_not_over: "请等本局结束后再操作。",
    no_game: "现在没有进行中的对局。",
    seat_empty: "这个座位已经空着了。",
    seat_online: "该棋手已经回来了。",
    in_grace: "该棋手的返回时限还没到。",
    no_offer: "该请求已失效。",
    already_consented: "你已经同意过了。",
    undo_off: "本局不能悔棋。",
    no_mark: "你没有可悔的棋。",
    result_final: "这个结果不能撤销。",
    seats_changed: "棋手已有变动，结果不能再改。",
    opening_stays: "开局摆好的棋子不能悔。",
    too_many_offers: "请求太频繁了，请稍后再试。",
    too_many_rooms: "新开的对局太多了，请稍后再试。",
    illegal_start: "这个起始局面已是终局，或含有规则不允许的棋子。",
  },
  byBan: {
    overline: "黑方不能下在这里：会连成六子或更多（长连禁手）。",
    double_four: "黑方不能下在这里：会同时形成两个四（四四禁手）。",
    double_three: "黑方不能下在这里：会同时形成两个活三（三三禁手）。",
  },
  badSignIn: "服务器不接受你的登录信息。",
  unknown: "服务器拒绝了这个操作。",
};

export const NAMES = {
  player: (label) => `棋手 ${label}`,
  bots: { easy: "初级电脑", medium: "中级电脑", hard: "高级电脑" },
  erased: "已注销棋手",
};

export const SWAP2 = {
  mine: {
    first: (name) => `请按黑、白、黑摆三子。之后 ${name} 可任选一方，所以要摆得均衡。`,
    second: (name) => `再摆一颗白子、一颗黑子。之后 ${name} 可任选一方，所以要摆得均衡。`,
    third: (name) => `请摆第三子（黑）。之后 ${name} 可任选一方，所以要摆得均衡。`,
    chooseOrAdd: (name) => `请选色，下一手是白棋。也可以再加两子，改由 ${name} 选。`,
    fifth: (name) => `再加一颗黑子，然后由 ${name} 选色。`,
    choose: (name) => `${name} 加了两子，现在由你选色。下一手是白棋。`,
  },
  theirs: {
    place: (name) => `${name} 按黑、白、黑摆三子，然后由你选色。`,
    chooseOrAdd: (name) => `${name} 可以选色，也可以再加两子，改由你选。`,
    fifth: (name) => `${name} 再加一颗黑子，然后由你选色。`,
    choose: (name) => `现在由 ${name} 选色。下一手是白棋。`,
  },
  watched: {
    place: (name, other) => `${name} 按黑、白、黑摆三子，然后由 ${other} 选色。`,
    chooseOrAdd: (name, other) => `${name} 可以选色，也可以再加两子，改由 ${other} 选。`,
    fifth: (name, other) => `${name} 再加一颗黑子，然后由 ${other} 选色。`,
  },
};

export const GAME_STATUS = {
  withDetail: (heading, detail) => `${heading}。${detail}`,
  ownColour: { black: "你执黑", white: "你执白" },
  waitingFor: (names) => `等待 ${names}`,
  waitingForOne: "等待棋手加入",
  waitingForMany: (count) => `还差 ${count} 位棋手`,
  invited: (names) => `等待 ${names} 应战`,
  invitedMany: (count) => `等待 ${count} 位棋手应战`,
  startsWithAll: "人到齐即开局。",
  seatKept: "座位已为其保留。",
  anyoneMoves: "谁都可以落子",
  yourChoice: "请你选色",
  toChoose: (name) => `轮到 ${name} 选色`,
  yourTurn: "轮到你了",
  moveAnyTime: "随时可以落子",
  toMove: (name) => `轮到 ${name}`,
  marksLeft: (count) => `还要下 ${count} 子。`,
  youWin: "你赢了",
  yourTeamWins: "你的队伍赢了",
  wins: (name) => `${name} 获胜`,
  teamWins: (side) => `${side} 队获胜`,
  line: (length) => `连成 ${length} 子。`,
  retired: {
    resigned: (name) => `${name} 认输。`,
    timeout: (name) => `${name} 超时。`,
    abandoned: (name) => `${name} 离开太久。`,
  },
  allOut: "对手已全部出局。",
  youLost: "你输了",
  wonWithoutYou: "你出局后，你的队伍获胜了。",
  drewWithoutYou: "你出局后，其他人下成了和棋。",
  draw: "和棋",
  calledOff: "对局已取消",
  abandoned: "对局已废弃",
  drawReasons: {
    full: "棋盘已下满。",
    agreed: "各方同意和棋。",
    limit: "服务器无法再接收更多落子。",
    forfeit: "已没有棋手在局中。",
  },
  allBanned: "所有空位都是黑方的禁手点。",
  noFirstMoveBy: (name) => `${name} 未按时下出第一手。`,
  noFirstMove: "有人未按时下出第一手。",
  nobodyCame: "无人到场。",
  stopped: "对局中途被终止。",
};

export const OFFERS = {
  made: {
    undo: (name, count) => `${name} 请求悔棋 ${count} 手。`,
    draw: (name) => `${name} 提议和棋。`,
    rematch: (name) => `${name} 想再来一局。`,
  },
  agrees: (name) => `${name} 同意了。`,
  withdrawn: {
    undo: (name) => `${name} 撤回了悔棋请求。`,
    draw: (name) => `${name} 撤回了和棋请求。`,
    rematch: (name) => `${name} 撤回了再来一局的邀请。`,
  },
  declined: {
    undo: (name) => `${name} 不同意悔棋。`,
    draw: (name) => `${name} 不同意和棋。`,
    rematch: (name) => `${name} 不同意再来一局。`,
    unknown: (name) => `${name} 拒绝了请求。`,
  },
  lapsed: {
    undo: "悔棋请求已失效。",
    draw: "和棋请求已失效。",
    rematch: "再来一局的邀请已失效。",
  },
  lapsedByMove: {
    undo: "已有人落子，悔棋请求失效。",
    draw: "已有人落子，和棋请求失效。",
  },
};

export const ROOM_EVENTS = {
  joined: (name) => `${name} 加入了。`,
  invited: (name) => `已邀请 ${name}。`,
  offline: (name) => `${name} 已离线。`,
  back: (name) => `${name} 回来了。`,
  challengeDeclined: "挑战被拒绝了。",
  seatFree: (seat) => `${seat} 号座位空出来了。`,
  started: "对局开始。",
  setUp: (count) => `开局时棋盘上已有 ${count} 子。`,
  played: (name, cell) => `${name} 下在 ${cell}。`,
  placed: {
    black: (name, cell) => `${name} 在 ${cell} 摆了黑子。`,
    white: (name, cell) => `${name} 在 ${cell} 摆了白子。`,
  },
  chose: {
    black: (name, other) => `${name} 选择执黑，${other} 执白。`,
    white: (name, other) => `${name} 选择执白，${other} 执黑。`,
  },
  undone: (count) => `已悔棋 ${count} 手。`,
};

export const PLAYERS = {
  title: "棋手",
  open: "空位",
  you: "你",
  out: "已出局",
  left: "已离开",
  invited: "已邀请",
  program: "这个座位由程序下棋",
  offline: "离线",
  stale: "这个时间可能不是最新的",
  team: (side) => `${side} 队`,
  wins: (count) => `${count} 胜`,
  remove: "移除",
  inGrace: (name, wait) => `${name} 的返回时限还剩 ${wait}。`,
};

export const PROMPTS = {
  title: "对局消息",
  accept: "同意",
  decline: "拒绝",
  withdraw: "撤回",
  claim: "判对方负",
  asked: {
    undo: (count) => `你已请求悔棋 ${count} 手。`,
    draw: () => "你已提议和棋。",
    rematch: () => "你已邀请再来一局。",
  },
  waitingFor: (names) => `等待 ${names} 答复。`,
  waitingForMany: (count) => `等待 ${count} 位棋手答复。`,
  agreedWithOneAway: (name) => `已约好再来一局，${name} 回来就开始。`,
  agreedWithSeveralAway: "已约好再来一局，大家都回来就开始。",
  away: (name, wait) => `${name} 已离线，须在 ${wait}内返回。`,
  gone: (name) => `${name} 离开太久了。`,
};

export const CONTROLS = {
  undo: "悔棋",
  draw: "求和",
  resign: "认输",
  rematch: "再来一局",
  newGame: "新开一局",
  actions: "操作",
  resigning: { title: "确定认输？", confirm: "认输", cancel: "继续下" },
  watching: "观战中",
  turnLimit: "本手剩余时间",
  waitsFor: "到场剩余时间",
  deadline: "请留在本页。时间到时不在场的一方按弃权判负。",
  countdown: (label, time) => `${label}：${time}`,
  lowTime: (time) => `你还剩 ${time}。`,
};

export const DURATION = {
  seconds: (count) => `${count} 秒`,
  minutes: (count) => `${count} 分钟`,
  hours: (count) => `${count} 小时`,
  days: (count) => `${count} 天`,
  both: (larger, smaller) => `${larger} ${smaller}`,
};

// server/web/text/general.js

export const PAGE = {
  erasedElsewhere: "你的档案已由你在别处注销，或被服务器管理员注销。你现在是一位新游客。",
  name: "inarow",
  lostSeat: "你离开期间，座位已被让出。",
  badLink: "这个链接在本局没有座位，你正在观战。",
  newGame: "新开一局",
  retry: "重试",
  asGuest: "以游客身份继续",
  copy: "复制",
  copied: "链接已复制。",
  selected: "链接已选中，可以复制了。",
  yourName: "你的昵称",
  close: "关闭",
  cancel: "取消",
  levels: { easy: "初级", medium: "中级", hard: "高级" },
};

export const PAGER = {
  previous: (list) => `${list}：上一页`,
  next: (list) => `${list}：下一页`,
  range: (first, last, count) => `${first}–${last}，共 ${count} 项`,
};

export const ERROR_SCREENS = {
  missing: { title: "没有这个对局", detail: "可能是链接有误，或对局已过期。" },
  closed: { title: "本局的房间已关闭", detail: "房间已过期，或被服务器管理员关闭。" },
  elsewhere: {
    title: "你正在其他标签页或设备上对局",
    detail: "一个座位同时只能在一处打开。",
    retry: "在这里下",
  },
  freed: {
    title: "你的座位已被让出",
    detail: "你离开期间，另一位棋手腾出了这个座位。",
    retry: "返回对局",
  },
  displaced: {
    title: "你离开期间失去了这个座位",
    detail: "你在其他设备上打开了它，或另一位棋手把它腾了出来。",
    retry: "返回对局",
  },
  unrecorded: { title: "没有这个回放", detail: "可能是链接有误，或对局还没结束。", retry: "重试" },
  noPlayer: { title: "没有这位棋手", detail: "可能是链接有误，或对方已注销档案。" },
  banned: {
    title: "你已被本服务器封禁",
    detail: "管理员封禁了你或你所在的网络，只有管理员能解封。",
  },
  signedOut: { title: "请重新登录", detail: "请回到你来时的网站，从那里打开对局。" },
  failed: { title: "无法打开", retry: "重试" },
};

export const GAMES = {
  "tic-tac-toe": { name: "井字棋", summary: "3×3，三子连线" },
  "four-in-a-row": { name: "四子棋", summary: "7×6，棋子下落" },
  gomoku: { name: "五子棋", summary: "15×15，长连也胜" },
  "gomoku-exact": { name: "标准五子棋", summary: "五连胜，长连不胜" },
  "gomoku-swap2": { name: "Swap2", summary: "可交换的五子棋" },
  renju: { name: "连珠", summary: "有禁手的五子棋" },
  connect6: { name: "六子棋", summary: "每次两子，六连胜" },
  custom: { name: "自定义", summary: "棋盘、人数、分队" },
};

export const MEMBERS_ONLY = {
  title: "登录后才能下棋",
  detail: "须先登录本服务器的网站，才能在这里下棋。请登录后从该网站打开对局。观战无需登录。",
};

export const LISTS = {
  more: "显示更多",
  open: "打开",
  withOne: (name) => `与 ${name} 对局`,
  withSeveral: (names) => `与 ${names} 对局`,
};

export const REVIEW = {
  open: "复盘",
  analysisBoard: "分析棋盘",
  analysisDetail: "试下变化、打开棋谱，或两人用同一台设备对弈。",
};

export const LOADING = {
  slow: "加载中…",
  screenFailed: "页面加载失败",
  failed: "加载失败。请检查网络连接，然后重试。",
  reloaded: "页面已重新加载，请再操作一次。",
};

export const LANGUAGE = {
  label: "语言 (Language)",
  automatic: "跟随浏览器",
  note: "本译文由语言模型生成。如需更正，请修改 inarow 源代码中的 protocol/js/languages/zh-Hans.js。",
  notLoaded: "语言加载失败，请刷新页面重试。",
};

// server/web/text/describe.js

export const SUMMARY = {
  line: (length, size) => `${size} 棋盘连 ${length} 子`,
  exactLine: (length, size) => `${size} 棋盘恰好连 ${length} 子`,
  renju: (size) => `${size} 连珠`,
  gravity: "棋子下落",
  marksPerTurn: (count) => `每次 ${count} 子`,
  opening: (name) => `${name} 开局`,
  start: (count) => `预摆 ${count} 子`,
  players: (count) => `${count} 人`,
  teams: (count) => `共 ${count} 队`,
  noTurns: "不分先后",
  perMove: (time) => `每手 ${time}`,
  turnLimit: (time) => `步时 ${time}`,
  rated: "计等级分",
};

// server/web/text/errors.js

export const ERRORS = {
  byCode: {
    not_found: "服务器上没有这条记录。",
    conflict: "这与之前的操作有冲突。",
  },
  byCause: {
    too_much_chat: "发言太频繁了，请稍后再发。",
    chat_off: "本服务器未开启聊天。",
    not_yours: "这属于另一位棋手。",
    does_not_fit: "这种格式无法保存本局。",
    too_many_tournaments: "你已有五场未结束的比赛，请先结束其中一场。",
    tournament_full: "本场比赛名额已满。",
    tournament_started: "本场比赛已经开始。",
    tournament_finished: "本场比赛已结束。",
    too_few_entrants: "比赛至少需要两位棋手。",
    removed: "你已被移出本场比赛。",
    name_taken: "这个昵称已有人使用。",
    not_met: "只能挑战在对局或比赛中遇到过的人。",
    blocked: "该棋手不接受你的挑战。",
    too_many_challenges: "发出的挑战太多了，请等待答复，或取消一个。",
    series_full: "这个系列赛的场次已满，请从首页另办一场比赛。",
  },
  walkouts: (wait) => `你多次中途退出等级分对局，${wait}后才能再匹配等级分对局。`,
};

// server/web/text/home.js

export const NEW_GAME = {
  title: "下什么棋？",
  game: "棋种",
  customRules: "自定义规则",
  optional: "选填",
  invite: "邀请好友",
  computer: "人机对弈",
  match: "快速匹配",
  fields: {
    rows: "行数",
    cols: "列数",
    win_length: "获胜连子数",
    players: "人数",
    marks_per_turn: "每次落子数",
    teams: "分队",
    turns: "落子顺序",
    undo: "悔棋",
    gravity: "棋子下落",
    overline: "长连也算胜",
    renju: "连珠：黑方有禁手",
    swap2: "Swap2 开局",
    start: "起始局面",
    clock: "用时",
    minutes: "每方分钟数",
    seconds: "每手加秒",
    level: "电脑难度",
    isRated: "与真人对局时计等级分",
    isPublic: "在大厅显示我的对局",
  },
  turns: { strict: "轮流", free: "随时" },
  undo: { agreed: "须都同意", free: "随意", off: "禁止" },
  none: "无",
  other: "其他…",
  teamCount: (count) => `分 ${count} 队`,
  team: (side) => `${side} 队`,
  player: (seat) => `棋手 ${seat}`,
  emptyTeam: (side) => `${side} 队还没有棋手。`,
  clockNeedsTurns: "计时对局必须轮流落子。",
  matchNeedsTurns: "快速匹配要计时，所以必须轮流落子。",
  ratedNeedsTurns: "等级分对局要计时，所以必须轮流落子。",
  ratedNeedsNoUndo: "等级分对局不能悔棋。请把“悔棋”设为“禁止”，或取消勾选“计等级分”。",
  challengeNeedsPlayers: "挑战至少需要两位棋手。",
  ratedNeedsPlayers: "等级分对局至少需要两位棋手。",
  marksNeedTurns: "每次下多子时，必须轮流落子。",
  computerNeedsPlayers: "人机对弈的人数至少为 2。",
};

export const FIELD_ERRORS = {
  wholeNumber: (label, min, max) => `${label}必须是 ${min} 到 ${max} 的整数。`,
  number: (label, min, max) => `${label}必须是 ${min} 到 ${max} 的数字。`,
  renju: {
    rows: "连珠的行数须为 5 到 52。",
    cols: "连珠的列数须为 5 到 52。",
    win_length: "连珠的获胜连子数须为 5。",
    players: "连珠须两人对局。",
    marks_per_turn: "连珠每次只能下一子。",
    turns: "连珠须轮流落子。",
    gravity: "连珠的棋子不能下落。",
  },
  swap2: {
    rows: "Swap2 的行数须为 5 到 52。",
    cols: "Swap2 的列数须为 5 到 52。",
    win_length: "Swap2 的获胜连子数须为 5。",
    players: "Swap2 须两人对局。",
    marks_per_turn: "Swap2 每次只能下一子。",
    turns: "Swap2 须轮流落子。",
    gravity: "Swap2 的棋子不能下落。",
  },
};

export const START = {
  example: "选填，如 h8 i9 j7",
  read: (count) => `每局开始时棋盘上已有 ${count} 子。`,
  tooLong: (max) => `起始局面最多 ${max} 子。`,
  tooWide: "使用起始局面时最多 26 列，每列对应一个字母。",
  needsTurns: "使用起始局面时必须轮流落子。",
  noTeams: "分队对局不能设置起始局面。",
  notRated: "等级分对局不能设置起始局面。",
  noOpening: "Swap2 从空棋盘开始。请清除起始局面，或关闭 Swap2。",
};

export const HOME = {
  leaderboards: "排行榜",
  profile: "档案",
  urgent: "正在等你",
  openSeats: "有空位的对局",
  mine: "你的对局",
  toWatch: "可观战的对局",
  enterCode: "有房间号？",
  go: "进入",
  join: "加入",
  watch: "观战",
  review: "复盘",
  remove: "移除",
  program: "程序",
  finished: "已结束",
  playing: "对局中",
  yourTurn: "轮到你了",
  theirTurn: "轮到对方",
  goesOn: "你不在，对局仍在进行",
  challenged: "向你发起挑战",
  declined: "未接受你的挑战",
  wantsRematch: "想再来一局",
  readyToStart: "可以开始了",
  needsEveryone: "所有人打开后即开局",
  seatReady: "你的座位已备好",
  roundReady: "你的比赛对局已就绪",
  alone: "目前只有你",
  seatGone: "抱歉，这个座位刚被占了。换一个试试，或自己开一局。",
  timeLeft: (time) => `剩余 ${time}`,
  filled: (taken, all) => `已入座 ${taken}/${all}`,
};

export const DROPPING = {
  waiting: { title: "让出座位？", detail: "本局还没开始，不计胜负。", confirm: "让出" },
  withComputer: { title: "认输并移除本局？", detail: "人机对弈不影响等级分。", confirm: "认输" },
  withPerson: {
    title: "认输并移除本局？",
    detail: "本局将记为你输。如果是对手不下了，请保留本局：等对方时间用完，你就可以获胜。",
    confirm: "认输",
  },
  hasStarted: "本局已经开始，你的座位仍然保留。",
};

export const TOURNAMENTS = {
  title: "比赛",
  more: "更多比赛",
  organise: "举办比赛",
  organising: "由你举办",
  entered: "已报名",
  states: { open: "未开始", running: "进行中", finished: "已结束" },
  players: (count) => `${count} 位棋手`,
};

export const SEARCH = {
  title: "正在匹配对手…",
  detail: "请不要关闭此标签页。无论你在哪个界面，对局都会自动打开。",
  computer: "先和电脑下一局",
  connecting: "正在连接…",
  again: "对手一直没有落子，正在为你重新匹配。",
  elsewhere: "匹配已转到其他标签页或设备上进行。",
  stoppedForGame: "你有一局棋要下，快速匹配已停止。",
  failed: (reason) => `快速匹配已停止。${reason}`,
};

export const LEFT_GAME = { goesOn: "对局仍在进行", yourTurn: "轮到你了", go: "前往对局" };

export const NEXT_GAME = {
  one: (name) => `与 ${name} 的另一局轮到你了。`,
  several: (count) => `另有 ${count} 局轮到你了。`,
  go: "下一局",
};

// server/web/text/challenges.js

export const CHALLENGE = {
  title: (name) => `挑战 ${name}`,
  rated: "计等级分",
  send: "发起挑战",
  sent: "挑战已发出",
  stay: "对方应战，且所有人都在本页时，对局即开始。",
  mayGo: "你可以关闭本页。对方一应战，对局就开始。",
  declined: (name) => `${name} 拒绝了挑战`,
  inviteAnother: "邀请其他人",
  arrived: "你收到一个挑战",
  open: "查看",
  from: (name) => `${name} 向你发起挑战`,
  awaitsAnswer: "等你答复",
  over: "挑战已关闭",
  accept: "应战",
  decline: "拒绝",
  ended: "该挑战已失效。",
  home: "返回首页",
};

// server/web/text/room.js

export const ROOM = {
  home: "首页",
  rated: "计等级分",
  leavingHosted: {
    title: "要在开局前离开吗？",
    detail: "座位会为你保留，但若时间到了还没回来，将按弃权判负。",
    confirm: "离开",
    cancel: "继续等待",
  },
  leave: "离开",
  later: "稍后",
  leftUnconfirmed: "你的落子未得到确认，可能仍轮到你。请打开那一局看看。",
  putAside: "对局已保留，可以从这里再次打开。",
  invite: "邀请",
  join: "加入",
};

export const MOVES = {
  title: "棋谱",
  none: "没有落子。",
  showing: (number, count) => `第 ${number} 手，共 ${count} 手。`,
  first: "空棋盘",
  previous: "上一手",
  next: "下一手",
  latest: "最后一手",
  start: "起始局面",
  withColour: (name, colour) => `${name}，${colour}`,
  one: (number, name, place) => `第 ${number} 手：${name}，${place}`,
  entry: (number, cell, name) => `${number} ${cell}，${name}`,
};

export const INVITE = {
  title: "邀请好友",
  slow: "你可以关闭本页。对方一加入，对局就开始。",
  link: "邀请链接",
  share: "分享",
  shared: (game) => `来和我下一局：${game}`,
  qr: "二维码",
  scan: "扫码加入",
  code: "或告诉对方房间号",
  level: "电脑难度",
  addBot: "添加电脑",
  loopback: (port) =>
    `这个链接只能在本机打开。要邀请别处的好友，请用 --listen 0.0.0.0:${port} 启动服务器，并通过本机的网络地址访问。`,
};

export const JOIN_CARD = {
  open: "还有空位，来一局吧",
  resumable: "你在本局有座位",
  join: "加入对局",
  watch: "只观战",
  resume: (name) => `以 ${name} 的身份继续`,
};

export const CHAT = {
  title: "聊天",
  unread: (count) => `聊天，${count} 条未读`,
  close: "关闭聊天",
  message: "消息",
  prompt: "说点什么",
  send: "发送",
  resend: "重新发送",
  playersOnly: "只有棋手可以发言。",
  mayBePrivate: "只有棋手可以发言。快速匹配的对局中，聊天也仅棋手可见。",
  isPrivate: "本局的聊天仅棋手可见。",
};

export const SETTINGS = {
  title: "设置",
  sound: "音效",
  confirm: "每手落子都要确认",
  numbers: "在棋盘上显示手数",
  download: "下载历史记录",
};

export const REPLAY = {
  title: "回放",
  share: "分享",
  shareTitle: "分享本局",
  shareDetail: "有此链接的人都能看到棋手昵称并回放棋局，但看不到聊天。",
  link: "回放链接",
  open: "打开回放",
  takenBack: "这个结果已因悔棋而撤销。",
  noMoves: "本局的棋谱没有保存。",
};

export const DOWNLOADS = {
  tournament: { xlsx: "成绩表（Excel）", zip: "棋谱（SGF）" },
  title: "下载本局棋谱",
  formats: {
    sgf: { name: "SGF", detail: "含着法、昵称和结果，可用 RenLib 等打谱软件打开" },
    psq: { name: ".psq", detail: "用于 Piskvork 等 Gomocup 工具" },
    h8: { name: "h8", detail: "把着法写成一行文本，如 h8i9j7" },
  },
};

// server/web/text/rules.js

export const RULES = {
  title: "规则",
  line: (length) => `连成 ${length} 子或更多即获胜。`,
  fullLine: (length) => `连成 ${length} 子即获胜。`,
  exactLine: (length) => `恰好连成 ${length} 子获胜，长连不算。`,
  renju: "连成五子获胜。黑方有长连、四四和三三禁手。",
  swap2: "一方先摆三子，另一方选择执黑或执白。",
  gravity: "棋子会落到底部。",
  marksPerTurn: (count) => `先手第一次下一子，此后每次下 ${count} 子。`,
  freeTurns: "任何人随时都可以落子。",
};

export const RULE_DETAILS = {
  turns: "轮流在任意空格落子。",
  stones: "黑先，轮流在任意空交叉点落子。",
  gravity: "选一列，棋子会落到该列最低的空位。",
  directions: "横、竖、斜连成一线都可以。",
  tooLong: (length) => `这样连成 ${length} 子不算胜，对局继续。`,
  renjuLine: "黑方须恰好连成五子才获胜，白方连成五子或更多都获胜。",
  doubleThree: "三三禁手：黑方不得一子同时形成两个活三。",
  doubleFour: "四四禁手：黑方不得一子同时形成两个四。",
  overline: "长连禁手：黑方不得连成六子或更多。",
  bans: "禁手点在棋盘上用叉号标出。恰好连成五子的一手不算禁手。",
  swap2: "一方先按黑、白、黑的顺序摆三子。",
  swap2Choice: "另一方选择执黑或执白，也可以再加一白一黑两子，改由对方选。之后轮到白方落子。",
  teams: "队友使用同一种棋子，共同连线，共同获胜。",
  start: "每局都从这个局面开始。",
  draw: "棋盘下满仍无人获胜，即为和棋。",
};

export const RULE_PICTURES = {
  line: (length) => `${length} 子连成一线，上面画有表示获胜的线`,
  tooLong: (length) => `${length} 子连成一线，上面没有表示获胜的线`,
  gravity: "一颗棋子沿一列落下，停在另一颗上面",
  marksPerTurn: (count) => `按顺序编号的三次落子：先一子，再 ${count} 子，再 ${count} 子`,
  doubleThree: "一个空点标有叉号，黑棋下在这里会形成两条相交的三子连线",
  doubleFour: "一个空点标有叉号，黑棋下在这里会形成两条相交的四子连线",
  overline: "同一行的三颗黑子与另两颗黑子之间有一个空点，标有叉号",
  swap2: "按顺序编号的三颗棋子：黑、白、黑",
  start: (count) => `摆有 ${count} 子的棋盘`,
};

// server/web/text/analysis.js

export const ANALYSIS = {
  tools: "分析",
  newBoard: "新建",
  open: "打开",
  computer: "人机",
  remove: "删除",
  back: "返回",
  hints: "显示引擎提示",
  start: "替双方落子，或打开一份棋谱。",
  hintsOff: "引擎提示已关闭。",
  playAgain: "再来一局",
  offline: "连接已断开。你的着法已保留，恢复连接后再检查。",
  full: "这个棋盘已存不下更多着法，请删除一个变化。",
  nothingToReview: "请先下几手，或打开一份棋谱。",
  illegal: (number, cell) => `第 ${number} 手 ${cell} 不合规则，此变化到它之前为止。`,
  banned: (number, cell) => `第 ${number} 手 ${cell} 是黑方禁手，此变化到它之前为止。`,
  move: (number, cell) => `第 ${number} 手：${cell}`,
  variation: (number, cell) => `第 ${number} 手的变化：${cell}`,
  removing: { title: "删除这一手及之后的所有着法？", confirm: "删除" },
  share: "分享这个棋盘",
  shareDetail: "链接包含当前局面、所有变化，以及棋手昵称（如有）。",
  link: "棋盘链接",
  damaged: { title: "链接已损坏", detail: "链接可能不完整。请向对方要完整的链接，再重新打开。" },
};

export const SIDES = {
  black: { label: "黑方", toMove: "轮到黑方", wins: "黑方获胜", canWin: "黑方有必胜下法。" },
  white: { label: "白方", toMove: "轮到白方", wins: "白方获胜", canWin: "白方有必胜下法。" },
  red: { label: "红方", toMove: "轮到红方", wins: "红方获胜", canWin: "红方有必胜下法。" },
  yellow: { label: "黄方", toMove: "轮到黄方", wins: "黄方获胜", canWin: "黄方有必胜下法。" },
  x: { label: "X", toMove: "轮到 X", wins: "X 获胜", canWin: "X 有必胜下法。" },
  o: { label: "O", toMove: "轮到 O", wins: "O 获胜", canWin: "O 有必胜下法。" },
  named: {
    toMove: (name) => `轮到 ${name}`,
    wins: (name) => `${name} 获胜`,
    canWin: (name) => `${name} 有必胜下法。`,
  },
};

export const VERDICT = {
  title: "引擎结论",
  thinking: "正在计算…",
  reviewing: "正在复盘…",
  draw: "双方都走最佳着法，结果是和棋。",
  unproved: "此局面的结果未获证明。",
  best: (cell) => `最佳着法是 ${cell}。`,
  suggestion: (cell) => `引擎会试下 ${cell}。`,
  drawn: "和棋",
  over: "对局已结束。",
  showWin: "演示胜法",
  showMissedWin: "演示该胜法",
  showLoss: "演示如何输",
  backToGame: "返回实战",
};

export const FINDINGS = {
  course: "对局走势",
  next: "下一处标记",
  flawless: "没有哪一手改变了结果：双方都下得无懈可击。",
  none: "本局没有被证明的错着，但不代表没有错着。",
  kinds: {
    winToLoss: {
      title: "错失胜局",
      detail: (cell, best) => `下 ${best} 本可必胜，下 ${cell} 反成必败。`,
    },
    winToDraw: {
      title: "错失胜局",
      detail: (cell, best) => `下 ${best} 本可必胜，下 ${cell} 只能和棋。`,
    },
    drawToLoss: {
      title: "败着",
      detail: (cell, best) => `下 ${best} 本可守和，下 ${cell} 则必败。`,
    },
    hadWin: {
      title: "此处本有胜法",
      detail: (cell, best) => `下 ${best} 本可必胜。下 ${cell} 后，未能证明仍有必胜下法。`,
    },
    lostAfter: {
      title: "此后必败",
      detail: (cell) => `下 ${cell} 后，对手有必胜下法。此前局面的结果未获证明。`,
    },
  },
};

export const NOT_REVIEWED = {
  sides: "只有两方对弈的棋局才能复盘。",
  turns: "只有轮流落子的棋局才能复盘。",
  size: "只有棋盘不超过 26×26 的棋局才能复盘。",
  droppedOut: "有人退出后仍继续进行的分队对局无法复盘。",
};

export const NEW_BOARD = {
  title: "新建棋盘",
  start: "开始",
  outOfRange: (min, max) => `请输入 ${min} 到 ${max} 的整数。`,
  renjuNeeds: "连珠要求棋盘至少 5×5、连成五子获胜、每次下一子，且棋子不下落。",
};

export const OPEN_RECORD = {
  title: "打开棋谱",
  paste: "粘贴着法、SGF 或 .psq",
  chooseFile: "选择文件",
  unreadable: "无法读取该文件。",
  game: "文件中的对局",
  moves: (count) => `${count} 手`,
  assumed: "棋谱没有写全规则，暂按以下规则处理，你可以修改。",
  cut: "棋谱中的变化太多，已略去一部分。",
};

export const PLAY_FROM_HERE = {
  title: "从这里开始人机对弈",
  detail: "你执当前该落子的一方。请选择电脑难度。",
  over: "本局已结束。请至少退回一手再继续。",
  teams: "分队对局不能从指定局面接着下。",
  tooLong: (count) => `起始局面最多 ${count} 子。`,
};

// server/web/text/records.js

export const RECORDS = {
  empty: "没有找到着法。请使用 SGF、.psq，或 h8 i9 j7 这样的列表。",
  notText: "这不是文本文件。请把棋谱存为 SGF、.psq，或 h8 i9 j7 这样的列表。",
  tooLarge: "棋谱太大。请单独保存一局，并减少变化。",
  inGame: (number, reason) => `无法读取第 ${number} 局。${reason}`,
  inVariation: (number, reason) => `无法读取第 ${number} 个变化。${reason}`,
  onLine: (line, reason) => `无法读取第 ${line} 行。${reason}`,
  notAMove: (piece) => `“${bidiIsolate(piece)}”不是着法。每手请写成列字母加行号，如 h8。`,
  numberPair: (pair) =>
    `从“${pair}”看不出哪个数是行号，也看不出是否从 0 数起。每手请写成字母加数字，如 h8。`,
  scoreOrMove: (number) =>
    `末尾的“${number}”可能是引擎的评分，请删掉它。如果它是着法，请删掉它前面的空格。`,
  misnumbered: (number) => `手数 ${number} 的顺序不对。`,
  notPsq: (piece) => `“${bidiIsolate(piece)}”不是着法。.psq 文件每行依次是列、行和用时，如 8,8,0。`,
  notSgf: (piece) => `“${bidiIsolate(piece)}”不应出现在 SGF 文件的这个位置。`,
  notSgfPoint: (piece) => `“${bidiIsolate(piece)}”不是坐标。SGF 用两个字母表示坐标，如 hh。`,
  cutShort: "这份 SGF 不完整：末尾缺少右括号。",
  badSize: (size) => `“${bidiIsolate(size)}”不是有效的棋盘大小。`,
  offBoard: (cell, corner) => `${cell} 超出了棋盘范围（a1 到 ${corner}）。`,
  moveOffBoard: (number, move, cols, rows) =>
    `第 ${number} 手“${move}”超出了 ${cols}×${rows} 的棋盘。`,
  noSuchColumn: (number, column, last) =>
    `第 ${number} 手下在第 ${column} 列，但棋盘只有第 1 到 ${last} 列。`,
  columnFull: (number, column) => `第 ${number} 手下在第 ${column} 列，但该列已满。`,
  twice: (cell, first, second) => `${cell} 下了两次，分别是第 ${first} 手和第 ${second} 手。`,
  outOfTurn: (number, move) =>
    `第 ${number} 手“${move}”的次序不对。须由黑方先行，双方轮流落子，不能停着。`,
  unevenSetUp: (black, white) =>
    `预摆的棋子（黑 ${black} 子，白 ${white} 子）不可能由黑先、轮流落子得到。`,
  wrongSideToMove: "该落子的一方与预摆的棋子数不符。",
  editedBoard: "这份 SGF 移除了棋子，或在开始行棋后又摆了棋子。",
};

export const PASTED_START = {
  manyGames: "这里不止一局棋。请只粘贴要用作起始局面的那一局。",
  otherBoard: (rows, cols) => `棋谱的棋盘大小不同。请把行数设为 ${rows}，列数设为 ${cols}。`,
  otherTurns: (marks) => `棋谱的落子方式不同。请把每次落子数设为 ${marks}。`,
};

// server/web/text/people.js

export const PERSON = {
  profile: "档案",
  challenge: "挑战",
  block: "屏蔽",
  unblock: "取消屏蔽",
  loading: "正在加载…",
  more: (count) => `另外 ${count} 人`,
  noProfile: "该棋手还没有档案。",
  notMet: "只能挑战在对局或比赛中遇到过、且没有屏蔽你的人。",
  isBlocked: "你已屏蔽该棋手。对方无法挑战你，其聊天消息也会隐藏。",
  leavingGame: {
    title: "离开对局界面？",
    detail: "你离开后对局照常进行，你可能因此输棋。",
    confirm: "离开",
    cancel: "留下",
  },
};

export const PROFILE = {
  title: "你的档案",
  guest:
    "你是游客，没有账号。用恢复链接可以把这份档案带到其他设备，或在浏览器的 Cookie 被清除后找回。",
  newGuest: "你是游客，没有账号。起个昵称或与人下一局，就会建立档案。",
  user: (name) => `你已通过来时的网站登录为 ${name}。`,
  erase: "注销我的档案",
  blocked: "已屏蔽的棋手",
  unblock: (name) => `取消屏蔽 ${name}`,
};

export const PUBLIC_NAME = {
  title: "你的公开昵称",
  label: "公开昵称",
  where: "它会显示在你的档案和排行榜上。在某一局里用别的昵称不会改变它。",
  none: "你还没有公开昵称。",
  unnamed: (name) => `你还没有起昵称，目前显示为“${name}”。`,
  setBySite: "公开昵称由你登录的网站设定，请到那里修改。",
  choose: "起个昵称",
  change: "修改",
  changeName: "修改公开昵称",
  save: "保存",
  empty: "请输入昵称。",
};

export const AFTER_RATED_GAME = {
  link: "保存恢复链接，以免丢失等级分。",
  showLink: "显示链接",
  skipLink: "跳过",
  name: "你有等级分了，但还没有昵称。",
};

export const HISTORY = {
  title: "历史对局",
  none: "暂无。你与其他人的对局结束后会显示在这里。",
  alone: "独自对弈",
  won: "你赢了",
  lost: "你输了",
  theirs: { none: "暂无公开的对局。", won: "胜", lost: "负" },
};

export const RECOVERY_LINK = {
  title: "你的恢复链接",
  link: "恢复链接",
  how: "请妥善保存。在任何设备上打开链接或扫码，即可使用你的档案。",
  warning:
    "不要告诉别人。拿到它的人都能以你的身份下棋、查看你的对局、注销你的档案，而且它永不过期。",
};

export const TRANSFER = {
  title: "在这里使用这份档案？",
  ratedGames: (count) => `${count} 盘等级分对局`,
  noRatedGames: "没有等级分对局",
  unnamed: "还没有昵称的游客",
  fromLink: {
    explanation: "请确认这是你自己的档案再继续。",
    showOwnLink: "先显示我的恢复链接",
    accept: "使用这份档案",
    decline: "保留我现在的",
  },
  fromCookie: {
    explanation: "本浏览器之前用过这份档案。它只能保留一份，另一份将不再记住。",
    showOwnLink: "当前档案的链接",
    showEarlierLink: "之前档案的链接",
    acceptNamed: (name) => `换回“${name}”`,
    accept: "换回之前的档案",
    declineNamed: (name) => `只保留“${name}”`,
    decline: "只保留当前档案",
  },
  losesNamedProfile: (name) =>
    `它将替换本浏览器的档案“${name}”。若不保存原档案的恢复链接，你将失去其中的对局、等级分和比赛。`,
  losesProfile: "它将替换本浏览器的档案。若不保存原档案的恢复链接，你将失去其中的对局和比赛。",
  losesSeats: "本浏览器将不再记得未结束对局中的座位。",
  losesSignIn: "此标签页将退出你在网站上的登录。",
  losesNothing: "本浏览器还没有档案，不会有损失。",
  doneNamed: (name) => `本浏览器现在使用档案“${name}”。`,
  done: "本浏览器现在使用这份档案。",
  refusals: {
    empty: {
      title: "这个链接没有对应的档案",
      detail:
        "链接可能不完整，请重新复制。另外，链接的主人须起过公开昵称、与人下过棋或有过比赛，链接才会有对应的档案。",
    },
    erased: { title: "这个链接的档案已注销", detail: "档案无法恢复。" },
  },
  unchanged: "本浏览器中的内容没有任何改变。",
  carryOn: "继续",
};

export const ERASING = {
  title: "永久注销你的档案？",
  goes: {
    title: "将被删除",
    points: [
      "你在所有设备上的档案、等级分、屏蔽名单，以及对局和比赛列表。",
      "你在所有房间、对局和比赛中的昵称、ID 和聊天消息。别人将看到“已注销棋手”。",
      "你独自对弈的回放，以及仍有效的邀请。",
      "你与其他人进行中的对局：按你认输处理。",
      "你的参赛资格：你将退赛，由你举办且尚未开始的比赛也会结束。",
      "你的浏览器记住的昵称和座位。",
    ],
  },
  stays: {
    title: "将会保留",
    points: [
      "你与其他人对局的棋谱，对手和有链接的人仍可查看。",
      "对手的等级分，以及比赛的名称和成绩。",
      "已有的封禁。",
    ],
  },
  keep: "保留档案",
  confirm: "永久注销",
  done: "档案已注销，你现在是一位新游客。",
  doneForUser: "档案已注销，你现在是这里的游客。",
};

export const RATINGS = {
  title: "等级分",
  none: "还没有等级分对局。",
  howTo: "还没有等级分对局。开局时勾选“计等级分”即可。",
  provisional: "暂定",
  untilListed: (count) => `最多再下 ${count} 局，此等级分即有资格上榜。`,
  guestsUnlisted: "本服务器的排行榜只列出在其网站上登录的棋手。",
  uncounted: {
    unplayed: "有人还没落过子，本局不计等级分。",
    aborted: "对局已取消，不计等级分。",
    quick_resignation: "游客之间过早认输，胜方不加等级分。",
    daily_limit: "本局不计等级分：同两位游客之间每天只计 30 局。",
  },
  teamSeats: (teams) => `座位 ${teams}`,
  against: (team, other) => `${team} 对 ${other}`,
  games: (count) => `${count} 局`,
  changed: (rating, change) => `等级分 ${rating}，${change}`,
  unchanged: (rating) => `等级分 ${rating}，不变`,
  chart: (count, from, to) => `${count} 局间从 ${from} 变为 ${to}`,
};

export const LEADERBOARD = {
  title: "排行榜",
  game: "棋种",
  rank: "名次",
  name: "昵称",
  rating: "等级分",
  games: "局数",
  loading: "正在加载…",
  empty: "这个棋种还没有人上榜。",
  how: "下满 20 盘等级分对局即可上榜，等级分提前稳定则更早。如果这里通过网站登录，游客不会上榜。",
};

// server/web/text/push.js

export const NOTIFICATION = {
  turn: "轮到你了",
  challenge: "有人向你发起挑战",
  round: "你的比赛对局已就绪",
  other: "有一局棋在等你",
  body: "点击打开对局。",
};

export const PUSH = {
  offer: {
    turn: "轮到你时通知你吗？",
    start: "本局需要你时通知你吗？",
    round: "对局就绪时通知你吗？",
  },
  accept: "通知我",
  decline: "暂不",
  needsInstalling: "要接收通知，请点“共享”，再选“添加到主屏幕”。",
  title: "通知",
  setting: "轮到我、收到挑战或有比赛对局时，在此设备上通知我",
  blocked: "浏览器设置禁止了本网站的通知。",
  turnedOn: "通知已开启，可在你的档案中关闭。",
  failed: "本浏览器未能开启通知。",
  unknownService: "本服务器无法向这个浏览器发送通知。",
  tooOften: "今天开启通知的次数太多了，请明天再试。",
};

// server/web/text/tournaments.js

export const POINTS = {
  whole: (count) => `${count} 分`,
  underOne: (score) => `${score} 分`,
  fractional: (score) => `${score} 分`,
};

export const SYSTEMS = { swiss: "瑞士制", "round-robin": "循环赛" };

export const NEW_TOURNAMENT = {
  intro: "你会得到一个可分享的链接。大家填上昵称即可报名，各轮自动进行。",
  following: (name) => ({
    title: "下周的比赛",
    intro: `它将接在“${name}”之后组成系列赛，共用一个链接和一张赛季积分榜。`,
  }),
  example: "周五棋友赛",
  create: "创建比赛",
  unnamed: "请给比赛起个名称。",
  pastStart: "这个时间已经过了。请选晚一些的时间，或清除它。",
  partialStart: "请同时填写日期和时间，或都清除。",
  clearStart: "清除开赛时间",
  unscheduled: "不填则等大家报完名，由你手动开赛。",
  scheduled: (zone) => `到时自动开赛。你的时区是 ${zone}。`,
  fields: {
    title: "比赛名称",
    startsAt: "开赛时间（选填）",
    game: "棋种",
    system: "赛制",
    rounds: "轮数",
    games: "每次对阵局数",
    wait: "到场时限",
    pause: "轮间休息",
    isRated: "计等级分",
    isPublic: "在首页列出",
  },
  games: { 1: "一局", 2: "两局，各先一局" },
  systems: {
    swiss: "每轮由积分相近的棋手对阵。最多 256 人，可中途加入。",
    "round-robin": "每两人都要交手。最多 64 人，须在开赛前报名。",
  },
};

export const TOURNAMENT = {
  missing: { title: "没有这场比赛", detail: "链接可能有误或不完整。" },
  failed: "无法打开比赛",
  rounds: (count) => `共 ${count} 轮`,
  endedEarly: (played, count) => `原定 ${count} 轮，赛完 ${played} 轮后结束`,
  twoGames: "每次对阵两局",
  open: "报名中",
  startsOn: (date) => `${date} 开赛`,
  startsIn: (time, wait) => `${time} 开赛，还有 ${wait}`,
  tooFew: "满两人报名即开赛",
  pausedIn: (number, count) => `第 ${number}/${count} 轮，之后暂停`,
  pausedAfter: (number) => `第 ${number} 轮后暂停`,
  pausedBeforeStart: "开赛前已暂停",
  round: (number, count) => `第 ${number} 轮，共 ${count} 轮`,
  nextIn: (number, wait) => `第 ${number} 轮将在 ${wait} 后开始`,
  pairing: (number) => `第 ${number} 轮即将开始…`,
  calledOff: "已结束，没有成绩",
  won: (name) => `${name} 夺冠`,
  shared: (names) => `${names} 并列第一`,
  sharedByMany: (count) => `${count} 位棋手并列第一`,
};

export const STANDINGS = {
  title: "积分榜",
  players: "棋手",
  nobody: "还没有人报名。",
  crossTable: "对阵成绩表",
  rank: "名次",
  number: "编号",
  name: "昵称",
  points: "积分",
  tiebreak: "小分",
  statuses: { withdrawn: "已退赛", absent: "已退赛", removed: "已移除" },
  edit: "编辑",
  bye: "轮空",
  round: (number) => `${number}轮`,
  tiebreaks: {
    swiss:
      "小分为对手分，即所有对手的积分之和（Buchholz，按国际棋联规则）。" +
      "轮空、弃权或缺赛的轮次按本人积分计入，但有上限。" +
      "退赛的对手，其后每轮按 ½ 分计。",
    "round-robin": "小分为索伯分（Sonneborn-Berger），即所胜对手的积分，加上所和对手积分的一半。",
  },
  byRound: "每轮显示得分，小字是对手的编号。",
  byRoundOnProjector: "每轮显示得分。",
  byOpponent: "每行显示该棋手对阵各编号棋手的得分。",
  correction: (round, game) => `${game}（第\u00a0${round}\u00a0轮）`,
  corrected: (results) => `组织者已更正：${results}。`,
  otherResults: (count) => `另外 ${count} 个结果`,
  annulled: "未赛满一半对局就退出的棋手，其对局对双方均不计分。",
  playing: (name, other) => `${name} 正在对阵 ${other}`,
  result: (name, points, other) => `${name} 对 ${other} 得 ${points}`,
};

export const RESULT_NOTES = {
  forfeit: { word: "弃权", sign: "弃", key: "“弃”表示弃权。" },
  corrected: { word: "已更正", sign: "*", key: "* 表示更正过的结果。" },
  annulled: { word: "不计分", key: "划掉的结果不计分。" },
};

export const ROUND = {
  title: (number) => `第 ${number} 轮`,
  previous: "上一轮",
  next: "下一轮",
  games: "对局",
  watch: "观战",
  replay: "回放",
  unplayed: "未进行",
  versus: "对",
  bye: (name) => `${name} 轮空。`,
};

export const ORGANISER = {
  title: "你是组织者",
  more: "更多",
  start: "开始第 1 轮",
  startingEarly: {
    title: "提前开赛？",
    detail: "已报名但还没到场的人可能会错过第一局。",
    confirm: "立即开赛",
  },
  tooFew: "满两人报名后才能开赛。",
  ready: (players, rounds) => `${players}，${rounds}。`,
  startsByItself: "比赛将自动开始。",
  running: "每轮结束后自动开始下一轮。",
  lastRound: "这是最后一轮。",
  paused: {
    open: "你恢复比赛后才会开赛。",
    running: "当前对局照常进行，你恢复比赛后才会开始新一轮。",
  },
  finished: "你仍可更正结果和昵称。",
  pause: "暂停",
  resume: "恢复",
  settings: "修改设置",
  fewerRounds: "同一对棋手不会再次相遇，所以人少时轮数可能减少。",
  save: "保存",
  nextWeek: "创建下周的比赛",
  end: { open: "取消比赛", running: "结束比赛" },
  ending: {
    open: {
      title: "取消这场比赛？",
      detail: "比赛将不再进行，也无法重新开始。",
      confirm: "取消比赛",
    },
    running: {
      title: "现在结束这场比赛？",
      detail:
        "以最后一个完整轮次后的排名为最终名次。进行中的一轮不计入：" +
        "其对局照常进行，若比赛计等级分则仍计等级分，但不得积分。比赛无法重新开始。",
      confirm: "结束比赛",
    },
  },
  edit: (name) => `为 ${name} 改名或将其移除`,
  newName: "昵称",
  unnamed: "请给该棋手起个昵称。",
  renaming: "新昵称用于本场比赛及其对局，本人无法改回。其档案中的昵称不变。",
  rename: "改名",
  remove: "移出比赛",
  removing: {
    title: (name) => `移除 ${name}？`,
    beforeStart: "该棋手将从名单中移除，且不能再报名。",
    afterStart: {
      swiss:
        "该棋手已排定的对局按弃权判负，且不能再回来。已有成绩有效。其昵称仍留在积分榜上，你仍可修改。",
      "round-robin":
        "该棋手已排定的对局按弃权判负，且不能再回来。若未赛满一半对局，这些对局对双方均不计分。其昵称仍留在积分榜上，你仍可修改。",
    },
    confirm: "移除",
  },
};

export const CORRECTION = {
  title: "更正结果",
  round: "轮次",
  game: "对局",
  choose: "选择对局…",
  results: "结果",
  wins: (name) => `${name} 胜`,
  draw: "和棋",
  neitherScores: "双方均不得分",
  running: "本局还没结束。判定结果后，双方的对局会立即终止。",
  ended: "积分榜会随之改变，本局的回放、等级分和已排定的轮次不变。",
  save: "判定结果",
  stop: "终止并判定",
};

export const SERIES = {
  table: "赛季积分榜",
  played: "场次",
  event: (number) => `第 ${number} 场`,
  noResults: "还没有人参赛。",
  earlier: "往期比赛",
  open: { open: "报名或关注", running: "参赛或观战", finished: "查看成绩" },
  share: "分享系列赛",
  oneLink: "这个链接固定不变，始终指向最新一场比赛。",
  link: "系列赛链接",
  scan: "扫码查看最新一场",
};

export const SHARING = {
  invite: "邀请棋手",
  title: "分享与下载",
  link: "比赛链接",
  scan: "扫码报名",
  scanToWatch: "扫码观赛",
  projector: "大屏模式",
  leaveProjector: "退出大屏模式",
};

// server/web/text/entrant.js

export const AUTO_JOIN = {
  awaited: (name) => `${name} 正在等你`,
  paired: (name) => `你的对手是 ${name}`,
  waits: (wait) => `到场时限还剩 ${wait}。`,
  yourMove: "轮到你了",
  playing: (name) => `你正在与 ${name} 对局`,
  returnWithin: (wait) => `返回时限还剩 ${wait}。`,
  elsewhere: (name) => ({ title: `你与 ${name} 的对局`, detail: "已在别处打开。" }),
  go: "去下棋",
  needed: "你的比赛对局正在等你。",
  leavingOtherGame: {
    title: "离开本局，前往比赛对局？",
    detail: "你离开后本局照常进行，你可能因此输棋。",
    confirm: "前往对局",
    cancel: "继续下",
  },
};

export const TOURNAMENT_ROOM = {
  deadline: "届时对手若仍未到场，按弃权判你获胜。若对手来过又离开，对局照常开始。",
  mayLeave: "你可以先去看看积分榜，页面会自动带你回来。",
  resigningEarly: "你还没下完一手，本局将算作缺赛。连续缺赛两局会被退赛。",
  resigning: "对手得分，你可以继续参赛。",
  dropped: "比赛已被结束，本局不再计入积分榜。",
  closed: "本局的房间已被关闭。",
  scored: (score) => `组织者判定结果为 ${score}。`,
  awarded: (name) => `组织者判 ${name} 得分。`,
  returning: (wait) => `${wait}后返回积分榜。`,
  stay: "留下",
};

export const OUTCOME = {
  won: (name) => `你战胜了 ${name}`,
  lost: (name) => `你输给了 ${name}`,
  drew: (name) => `你与 ${name} 战和`,
  neitherScored: (name) => `你和 ${name} 都没有得分`,
  corrected: "此结果由组织者判定。",
  wonByForfeit: "对手弃权，你获胜",
  removed: (name) => `${name} 已被移出比赛。`,
  withdrew: (name) => `${name} 已退赛。`,
  absent: (name) => `${name} 缺赛。`,
  missed: (name) => `你错过了与 ${name} 的对局`,
  lastChance: "下一局再缺赛，你将被退赛。",
  closed: (name) => ({
    title: `你与 ${name} 的对局已被关闭`,
    detail: "除非组织者判定结果，否则双方均不得分。",
  }),
  annulled: (name) => ({
    title: `你与 ${name} 的对局对双方均不计分`,
    detail: "有一方未赛满一半对局就退出了。",
  }),
};

export const NEWS = {
  of: (tournament, news) => `${tournament}：${news}`,
  sentence: (heading) => `${heading}。`,
  begun: (number) => `第 ${number} 轮已开始。`,
  bye: (number) => `第 ${number} 轮已开始，你本轮轮空。`,
  startsAt: (time) => `开赛时间改为 ${time}。`,
  noStartTime: "比赛改为由组织者宣布开始。",
  paused: "比赛已暂停。当前对局照常进行，但不会开始新一轮。",
  resumed: "比赛已恢复。",
  corrected: (round, result) => `组织者更正了你第 ${round} 轮的结果：${result}。`,
  stopped: (result) => `组织者终止了你的对局，并判定了结果：${result}。`,
  annulled: (round) => `有棋手提前退出，你第 ${round} 轮的对局对双方均不计分。`,
  renamed: (name) => `你在比赛中的昵称已改为 ${name}。`,
  dropped: "你已不在参赛名单中。",
  removed: "你已被移出比赛。",
  absent: "你连续缺赛两局，已按退赛处理。",
  finished: "比赛已结束。",
};

export const ENTRY = {
  title: "你的参赛状态",
  enter: "报名",
  unnamed: "请填写昵称，好让大家知道你是谁。",
  taken: "已有人用这个昵称报名，请再加一两个字。",
  again: "重新报名",
  withdraw: "退赛",
  go: "前往你的对局",
  invited: { title: "参加这场比赛" },
  late: { title: "现在仍可报名", detail: "你将从下次编排起参赛，错过的轮次不得分。" },
  closed: { title: "报名已截止", detail: "你仍可观看所有对局。" },
  entered: (name) => `已报名，昵称为 ${name}`,
  startsOn: (time) => `比赛于 ${time} 开始。`,
  startsByHand: "第一轮由组织者宣布开始。",
  due: (name) => ({ title: `你的对手是 ${name}` }),
  bye: {
    title: "你本轮轮空",
    withPoint: "参赛人数为单数，你本轮休息，并得 1 分。",
    withoutPoint: "参赛人数为单数，你本轮休息。",
  },
  unpaired: { title: "你将从下次编排起参赛", detail: "你报名时，本轮对阵已经排定。" },
  keepOpen: "请不要关闭本页，到时会自动进入对局。",
  paused: "组织者暂停了比赛，下一轮暂不开始。",
  noMoreGames: "你的对局已全部结束，其他人还在比赛。",
  correction: (round, result) => `组织者判定了你第 ${round} 轮的结果：${result}。`,
  withdrawn: { title: "你已退赛" },
  absent: { title: "你已按退赛处理", detail: "你连续缺赛两局。" },
  removed: { title: "你不能参加之后的轮次", detail: "你已被移出比赛。" },
  resultsStand: "你已有的成绩有效。",
  resultsAnnulled: "你未赛满一半对局，这些对局对双方均不计分。",
  placed: (rank, count, points) => `你积 ${points}，在 ${count} 人中排第 ${rank} 名`,
  withdrawing: { title: "退出这场比赛？", confirm: "退赛" },
  costs: {
    beforeStart: "你将从参赛名单中移除，开赛前可以重新报名。",
    mayReturn: "除非重新报名，否则不再为你编排对局。已有成绩有效。",
    final: "不再为你编排对局，你也不能再回来。已有成绩有效。",
    forfeits: "你剩余的对局按弃权判负，且不能再回来。已有成绩有效。",
    annuls: "你未赛满一半对局，这些对局将对双方均不计分。你不能再回来。",
  },
};

// server/web/text/admin.js

export const ADMIN = {
  title: "管理",
  loading: "正在加载…",
  refresh: "刷新",
  emptyPage: "本页已没有内容。",
  page: (number) => `第 ${number} 页`,
  actionOn: (action, subject) => `${action}：${subject}`,
};

export const KEY = {
  label: "API 密钥",
  where:
    "请粘贴服务器的 API 密钥。如果你没有自行指定，它就在数据库旁的文件里，如 inarow.db-key。具体位置见服务器日志。",
  kept: "只有此标签页会记住密钥。",
  submit: "登录",
  forget: "清除密钥",
  missing: "请先粘贴密钥。",
  wrong: "这不是本服务器的密钥。",
  changed: "服务器已不再接受该密钥，请粘贴新密钥。",
  none: "本服务器没有 API 密钥，因此无人能管理。",
  howToAdd:
    "请把 INAROW_API_KEY 设为至少 32 个字符的密钥（各节点须相同），重启服务器后刷新本页。用 SQLite 文件保存对局的服务器会自动生成密钥。",
};

export const ROOMS = {
  title: "房间",
  open: "使用中的房间",
  empty: "没有使用中的房间。",
  field: "要关闭的房间号或链接",
  invalid: "请输入房间号或房间链接。",
  states: { waiting: "等待中", playing: "对局中", finished: "已结束" },
  public: "公开",
  private: "私密",
  watch: "观战",
  close: "关闭",
  bot: "电脑棋手",
  anonymous: "没有档案",
  offline: "离线",
  spectator: "观战者的地址",
  addressOf: (names) => `${names} 的地址`,
  seats: (count) => `${count} 位棋手`,
  addresses: (count) => `${count} 个地址`,
  closing: (room) => ({
    title: `关闭房间 ${room}？`,
    detail:
      "房间里的所有人都会断开连接，聊天和历史记录将永久删除。进行中的对局会被取消；若是比赛对局，则记为 0–0，除非组织者判定结果。",
    confirm: "关闭房间",
    done: "房间已关闭。",
    refused: { no_such_room: "没有这个房间，可能已经关闭了。" },
  }),
};

export const PLAYER_ADMIN = {
  title: "棋手",
  playerField: "棋手的档案链接或 ID",
  invalidPlayer: "这不是档案链接或棋手 ID。",
  addressField: "地址或网段",
  invalidAddress: "这不是地址，也不是 192.0.2.0/24 这样的网段。",
  bans: "封禁名单",
  noBans: "没有人被封禁。",
  ban: "封禁",
  erase: "注销",
  lift: "解封",
  unknown: "没有档案使用这个 ID，请检查是否有误。昵称不是 ID。",
  banning: (name) => ({
    title: `封禁 ${name}？`,
    detail:
      "该棋手会断开连接，解封前不能加入对局，并会被移出所参加的比赛，解封后也不恢复。游客可以换一份档案再回来，除非你同时封禁其地址。",
    confirm: "封禁棋手",
    done: `已封禁 ${name}。`,
  }),
  banningAddress: (address) => ({
    title: `封禁 ${address} 的所有人？`,
    detail:
      "这些人会断开连接，解封前不能加入对局。整所学校或整个俱乐部可能共用一个地址。即使这是你自己的地址，本页也仍可使用。",
    confirm: "封禁地址",
    done: `已封禁 ${address}。`,
    refused: { bad_request: `未执行封禁：${address} 不是地址或网段。` },
  }),
  lifting: (who) => ({
    title: `解除对 ${who} 的封禁？`,
    detail: "若没有其他适用的封禁，对方马上就能再下棋。",
    confirm: "解除封禁",
    done: "已解除封禁。",
  }),
  erasing: (name) => ({
    title: `永久注销 ${name}？`,
    detail:
      "其档案、等级分、昵称和聊天消息将全部删除，别人将看到“已注销棋手”。其对局按认输处理，并退出所有比赛。此操作不会封禁对方，且无法撤销。",
    confirm: "永久注销",
    done: "该棋手已注销。",
    refused: { not_found: "没有档案使用这个 ID。已从所有含有它的房间中将其清除。" },
  }),
};

export const TOURNAMENT_ADMIN = {
  title: "比赛",
  all: "所有比赛",
  one: "比赛",
  empty: "还没有比赛。",
  field: "比赛的链接或 ID",
  invalid: "这不是比赛的链接或 ID。",
  shortId: (id) => `ID ${id}…`,
  listed: "已公开列出",
  unlisted: "未列出",
  manage: "管理",
  view: "查看",
  end: "结束",
  unlist: "从列表撤下",
  organiser: "组织者",
  entrants: "参赛棋手",
  noEntrants: "没有人报名。",
  statuses: { withdrawn: "已退赛", removed: "已移除", absent: "缺赛" },
  remove: "移除",
  ending: (name) => ({
    title: `结束“${name}”？`,
    detail:
      "之后的轮次不再进行，进行中的一轮不得积分，但其中的等级分对局仍计等级分。此操作无法撤销。",
    confirm: "结束比赛",
    done: "比赛已结束。",
    refused: { tournament_finished: "比赛此前已经结束。" },
  }),
  endingListed:
    "之后的轮次不再进行，进行中的一轮不得积分，但其中的等级分对局仍计等级分。比赛将从公开列表撤下，链接仍然有效。此操作无法撤销。",
  unlisting: (name) => ({
    title: `把“${name}”从公开列表撤下？`,
    detail: "链接仍然有效，但不能再次列出。",
    confirm: "撤下",
    done: "比赛已从列表撤下。",
    refused: { tournament_finished: "比赛已经不在列表中了。" },
  }),
  removing: (name) => ({
    title: `移除 ${name}？`,
    detail: "其当前对局按弃权判负，且不能再报名。其昵称仍留在积分榜上，如有不雅，请一并改名。",
    confirm: "移除棋手",
    done: `已移除 ${name}。`,
    refused: { tournament_finished: "比赛已经结束。", not_found: "该棋手已经退出。" },
  }),
  removingBeforeStart: "该棋手将从参赛名单中移除，且不能再报名。",
};

export const RENAMING = {
  rename: "改名",
  title: (name) => `为 ${name} 改名`,
  field: "新名称",
  ofEntrant: "新昵称用于本场比赛及其对局，本人无法改回。其档案中的昵称不变。",
  ofTournament: "新名称会在所有地方显示，组织者可以再次修改。",
  save: "保存",
  blank: "请输入名称。",
  done: "名称已修改。",
};
