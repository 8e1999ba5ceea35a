// Japanese. Translated by a language model, and not checked by a native speaker. To correct a message,
// edit it here and run `node --test server/tests/page/languages.test.js`. See docs/developing.md.
//
// A name takes no さん, as it may be a bot's. Every kind of mark is a 石. 必勝 is only for a forced win, and
// 証明 for what the solver has proved. A bye is 抜け番, so that 不戦勝 always means a win by forfeit.

// @ts-nocheck The test compares each message with the English one, which has the types.

import { bidiIsolate } from "../board/format.js";

// protocol/js/board/messages.js

export const BOARD = {
  label: "盤面",
  help: "矢印キーで場所を選び（Shiftで10マスずつ）、Enterで打ちます。Lで最終手、Mで自分の手に移動します。プラスとマイナスで拡大・縮小します。",
  last: "最終手",
  mine: "自分の手",
  zoomIn: "拡大",
  zoomOut: "縮小",
  banned: "黒の禁手",
  cell: (cell, content) => `${cell}：${content}`,
  empty: "空き",
  place: (row, col) => `${row}行${col}列`,
  colours: { black: "黒", white: "白" },
  choose: { black: "黒を持つ", white: "白を持つ" },
  connecting: "接続中…",
  reconnecting: "接続が切れました。再接続中…",
  stalled: "サーバーから応答がありません…",
  confirm: (cell) => `もう一度押すと${cell}に打ちます`,
  confirmAdding: (cell) => `もう一度押すと${cell}に追加し、相手が色を選びます`,
  sending: (cell) => `${cell}を送信中…`,
  notSent: (cell) => `${cell}の手は送信されませんでした。`,
  maybeNotSent: (cell) => `${cell}の手は送信されていない可能性があります。`,
  tooLong: (length, needed) =>
    `${length}個では勝ちになりません。ちょうど${needed}個並べてください。`,
};

export const BOARD_ERRORS = {
  byCode: {
    no_such_room: "そのコードの対局はありません。",
    room_full: "満席です。",
    bad_token: "その席はもうあなたの席ではありません。",
    not_a_player: "この対局は観戦中です。",
    not_started: "全員がそろうと始まります。",
    stale: "対局の状況が変わりました。もう一度確認してください。",
    game_over: "対局は終了しました。",
    not_your_turn: "まだあなたの番ではありません。",
    out_of_bounds: "そこは盤の外です。",
    occupied: "そこにはもう石があります。",
    not_allowed: "今はできません。",
    limit: "サーバーの上限に達しました。",
    rate_limited: "操作が速すぎます。少し待ってからお試しください。",
    unavailable: "現在サーバーに保存できません。少し待ってからお試しください。",
    unauthorized: "対局するには、このサーバーのサイトでログインしてください。",
    forbidden: "黒はそこに打てません。",
    disconnected: "接続が切れました。つながってからお試しください。",
    not_live: "それは前の局面です。",
    bad_server: "盤のサーバーにはhttpまたはhttpsのアドレスを指定してください。",
    1008: "このサーバーの利用を禁止されています。",
    4001: "この席は別のタブか端末で開かれています。",
    4002: "この対局室は閉じられました。",
    bad_rules: "そのルールはこのサーバーでは使えません。",
    bad_bot: "bot 属性には easy、medium、hard のいずれかを指定してください。",
  },
  byCause: {
    too_long: "長すぎます。",
    blank: "表示できる文字がありません。",
    control_character: "表示できない文字が含まれています。",
    half_character: "表示できない文字が含まれています。",
    column_full: "その列はいっぱいです。",
    match_only: "この対局の席は「相手探し」で決まります。",
    seat_out: "そのプレイヤーはこの対局から抜けています。",
    origin: "このサーバーは、このサイトからの対局を許可していません。",
    history_full: "この対局室は上限に達しました。続けるには新しい対局を始めてください。",
    server_full: "サーバーが満員です。しばらくしてからお試しください。",
    game_too_large: "この対局は大きすぎて、今はサーバーで扱えません。",
    room_unreadable: "今はこの対局を開けません。少し待ってからお試しください。",
    hosted: "この対局室は1局限りで、対局者は変更できません。",
    banned: "このサーバーの利用を禁止されています。",
    expired: "ログインの有効期限が切れました。",
    erased: "そのプロフィールは削除されています。",
    address_full: "お使いのネットワークからの対局が多すぎます。しばらくしてからお試しください。",
    store_full: "サーバーに新しい対局の空きがありません。しばらくしてからお試しください。",
    must_choose: "先に色を選んでください。",
    no_choice: "今は色を選ぶ場面ではありません。",
    rated: "レート戦にはプロフィールが必要で、席は1人1つです。",
    too_many_names: "名前をすでに100種類使っています。その中から選んでください。",
    overtaken: "この席はたった今、別の場所で開かれました。",
    game_not_over: "この対局が終わるまでできません。",
    no_game: "今は対局が行われていません。",
    seat_empty: "その席はすでに空いています。",
    seat_online: "そのプレイヤーは戻っています。",
    in_grace: "そのプレイヤーには、まだ戻る猶予があります。",
    no_offer: "その提案はもう無効です。",
    already_consented: "すでに同意しています。",
    undo_off: "この対局では待ったはできません。",
    no_mark: "戻せる手がありません。",
    result_final: "この結果は取り消せません。",
    seats_changed: "対局者が替わったため、結果は取り消せません。",
    opening_stays: "開局時の石は戻せません。",
    too_many_offers: "提案が多すぎます。少し待ってからお試しください。",
    too_many_rooms: "新しい対局が多すぎます。少し待ってからお試しください。",
    illegal_start: "その開始局面は、すでに終局しているか、ルールに反する石があります。",
  },
  byBan: {
    overline: "そこは黒の禁手です。6個以上並びます（長連）。",
    double_four: "そこは黒の禁手です。四が同時に2つできます（四々）。",
    double_three: "そこは黒の禁手です。活三が同時に2つできます（三々）。",
  },
  badSignIn: "ログイン情報がサーバーに受け付けられませんでした。",
  unknown: "サーバーに拒否されました。",
};

export const NAMES = {
  player: (label) => `プレイヤー${label}`,
  bots: { easy: "初級CPU", medium: "中級CPU", hard: "上級CPU" },
  erased: "削除済みプレイヤー",
};

export const SWAP2 = {
  mine: {
    first: (name) => `黒・白・黒の3つを置きます。色は${name}が選べるので、互角の形にしましょう。`,
    second: (name) => `次は白、その次は黒です。色は${name}が選べるので、互角の形にしましょう。`,
    third: (name) => `3つ目の黒を置きます。色は${name}が選べるので、互角の形にしましょう。`,
    chooseOrAdd: (name) =>
      `色を選びます（次は白番）。石を2つ足して、${name}に選ばせることもできます。`,
    fifth: (name) => `黒をもう1つ置きます。その後、${name}が色を選びます。`,
    choose: (name) => `${name}が石を2つ足しました。色を選んでください。次は白番です。`,
  },
  theirs: {
    place: (name) => `${name}が黒・白・黒の3つを置きます。その後、あなたが色を選びます。`,
    chooseOrAdd: (name) => `${name}が色を選ぶか、石を2つ足してあなたに選ばせます。`,
    fifth: (name) => `${name}が黒をもう1つ置きます。その後、あなたが色を選びます。`,
    choose: (name) => `${name}が色を選びます。次は白番です。`,
  },
  watched: {
    place: (name, other) => `${name}が黒・白・黒の3つを置きます。その後、${other}が色を選びます。`,
    chooseOrAdd: (name, other) => `${name}が色を選ぶか、石を2つ足して${other}に選ばせます。`,
    fifth: (name, other) => `${name}が黒をもう1つ置きます。その後、${other}が色を選びます。`,
  },
};

export const GAME_STATUS = {
  withDetail: (heading, detail) => `${heading}。${detail}`,
  ownColour: { black: "あなたは黒です", white: "あなたは白です" },
  waitingFor: (names) => `${names}を待っています`,
  waitingForOne: "参加を待っています",
  waitingForMany: (count) => `あと${count}人待っています`,
  invited: (names) => `${names}の返事待ち`,
  invitedMany: (count) => `${count}人の返事待ち`,
  startsWithAll: "全員がそろうと始まります。",
  seatKept: "席は確保されています。",
  anyoneMoves: "誰でも打てます",
  yourChoice: "色を選んでください",
  toChoose: (name) => `${name}が色を選択中`,
  yourTurn: "あなたの番",
  moveAnyTime: "いつでも打てます",
  toMove: (name) => `${name}の番`,
  marksLeft: (count) => `あと${count}個打ちます。`,
  youWin: "あなたの勝ち",
  yourTeamWins: "あなたのチームの勝ち",
  wins: (name) => `${name}の勝ち`,
  teamWins: (side) => `チーム${side}の勝ち`,
  line: (length) => `${length}個並びました。`,
  retired: {
    resigned: (name) => `${name}が投了しました。`,
    timeout: (name) => `${name}の時間切れです。`,
    abandoned: (name) => `${name}が時間内に戻りませんでした。`,
  },
  allOut: "相手が全員抜けました。",
  youLost: "あなたの負け",
  wonWithoutYou: "あなたが抜けた後、チームは勝ちました。",
  drewWithoutYou: "あなたが抜けた後、引き分けになりました。",
  draw: "引き分け",
  calledOff: "対局中止",
  abandoned: "対局放棄",
  drawReasons: {
    full: "盤がすべて埋まりました。",
    agreed: "対局者が合意しました。",
    limit: "サーバーが扱える手数の上限に達しました。",
    forfeit: "対局者が残っていません。",
  },
  allBanned: "空いている点はすべて黒の禁手です。",
  noFirstMoveBy: (name) => `${name}が時間内に最初の手を打ちませんでした。`,
  noFirstMove: "時間内に最初の手が打たれませんでした。",
  nobodyCame: "誰も来ませんでした。",
  stopped: "途中で打ち切られました。",
};

export const OFFERS = {
  made: {
    undo: (name, count) => `${name}が待った（${count}手）を求めています。`,
    draw: (name) => `${name}が引き分けを提案しています。`,
    rematch: (name) => `${name}が再戦を希望しています。`,
  },
  agrees: (name) => `${name}が同意しました。`,
  withdrawn: {
    undo: (name) => `${name}が待ったを取り下げました。`,
    draw: (name) => `${name}が引き分けの提案を取り下げました。`,
    rematch: (name) => `${name}が再戦の申し込みを取り下げました。`,
  },
  declined: {
    undo: (name) => `${name}が待ったを断りました。`,
    draw: (name) => `${name}が引き分けを断りました。`,
    rematch: (name) => `${name}が再戦を断りました。`,
    unknown: (name) => `${name}が提案を断りました。`,
  },
  lapsed: {
    undo: "待ったのお願いは無効になりました。",
    draw: "引き分けの提案は無効になりました。",
    rematch: "再戦の申し込みは無効になりました。",
  },
  lapsedByMove: {
    undo: "次の手が打たれたため、待ったのお願いは無効になりました。",
    draw: "次の手が打たれたため、引き分けの提案は無効になりました。",
  },
};

export const ROOM_EVENTS = {
  joined: (name) => `${name}が参加しました。`,
  invited: (name) => `${name}が招待されました。`,
  offline: (name) => `${name}はオフラインです。`,
  back: (name) => `${name}が戻りました。`,
  challengeDeclined: "挑戦は断られました。",
  seatFree: (seat) => `${seat}番の席が空きました。`,
  started: "対局が始まりました。",
  setUp: (count) => `石が${count}個ある局面から始まります。`,
  played: (name, cell) => `${name}が${cell}に打ちました。`,
  placed: {
    black: (name, cell) => `${name}が${cell}に黒を置きました。`,
    white: (name, cell) => `${name}が${cell}に白を置きました。`,
  },
  chose: {
    black: (name, other) => `${name}が黒を選びました。${other}は白です。`,
    white: (name, other) => `${name}が白を選びました。${other}は黒です。`,
  },
  undone: (count) => `${count}手戻しました。`,
};

export const PLAYERS = {
  title: "対局者",
  open: "空席",
  you: "自分",
  out: "脱落",
  left: "退室済み",
  invited: "招待中",
  program: "この席はプログラムが打ちます",
  offline: "オフライン",
  stale: "この時間は最新でない可能性があります",
  team: (side) => `チーム${side}`,
  wins: (count) => `${count}勝`,
  remove: "外す",
  inGrace: (name, wait) => `${name}が戻るまで、あと${wait}待ちます。`,
};

export const PROMPTS = {
  title: "対局のお知らせ",
  accept: "受ける",
  decline: "断る",
  withdraw: "取り下げ",
  claim: "負けにする",
  asked: {
    undo: (count) => `待った（${count}手）をお願いしました。`,
    draw: () => "引き分けを提案しました。",
    rematch: () => "再戦を申し込みました。",
  },
  waitingFor: (names) => `${names}の返事待ちです。`,
  waitingForMany: (count) => `${count}人の返事待ちです。`,
  agreedWithOneAway: (name) => `再戦が決まりました。${name}が戻ると始まります。`,
  agreedWithSeveralAway: "再戦が決まりました。全員が戻ると始まります。",
  away: (name, wait) => `${name}はオフラインです（猶予${wait}）。`,
  gone: (name) => `${name}が時間内に戻りませんでした。`,
};

export const CONTROLS = {
  undo: "待った",
  draw: "引き分け",
  resign: "投了",
  rematch: "再戦",
  newGame: "新規対局",
  actions: "操作",
  resigning: { title: "投了しますか？", confirm: "投了する", cancel: "続ける" },
  watching: "観戦中",
  turnLimit: "この手の残り時間",
  waitsFor: "入室期限まで",
  deadline: "このページでお待ちください。期限の時点でいない人は不戦敗になります。",
  countdown: (label, time) => `${label}：${time}`,
  lowTime: (time) => `残り時間は${time}です。`,
};

export const DURATION = {
  seconds: (count) => `${count}秒`,
  minutes: (count) => `${count}分`,
  hours: (count) => `${count}時間`,
  days: (count) => `${count}日`,
  both: (larger, smaller) => `${larger}${smaller}`,
};

// server/web/text/general.js

export const PAGE = {
  erasedElsewhere:
    "別の場所でのあなたの操作か、サーバーの管理者によって、プロフィールが削除されました。新しいゲストになりました。",
  name: "inarow",
  lostSeat: "離れている間に席がなくなりました。",
  badLink: "このリンクには席がないため、観戦になります。",
  newGame: "新しい対局を始める",
  retry: "再試行",
  asGuest: "ゲストとして続ける",
  copy: "コピー",
  copied: "リンクをコピーしました。",
  selected: "リンクを選択しました。コピーしてください。",
  yourName: "名前",
  close: "閉じる",
  cancel: "キャンセル",
  levels: { easy: "初級", medium: "中級", hard: "上級" },
};

export const PAGER = {
  previous: (list) => `${list}：前のページ`,
  next: (list) => `${list}：次のページ`,
  range: (first, last, count) => `${first}〜${last} / ${count}`,
};

export const ERROR_SCREENS = {
  missing: {
    title: "対局が見つかりません",
    detail: "リンクが間違っているか、対局の期限が切れた可能性があります。",
  },
  closed: {
    title: "対局室は閉じられました",
    detail: "期限が切れたか、サーバーの管理者が閉じました。",
  },
  elsewhere: {
    title: "別のタブか端末で対局中です",
    detail: "同じ席を開けるのは1か所だけです。",
    retry: "ここで対局する",
  },
  freed: {
    title: "席がなくなりました",
    detail: "離れている間に、ほかのプレイヤーが空席にしました。",
    retry: "対局に戻る",
  },
  displaced: {
    title: "離れている間に席を失いました",
    detail: "別の端末で開いたか、ほかのプレイヤーが空席にしました。",
    retry: "対局に戻る",
  },
  unrecorded: {
    title: "棋譜が見つかりません",
    detail: "リンクが間違っているか、対局がまだ終わっていない可能性があります。",
    retry: "再試行",
  },
  noPlayer: {
    title: "該当者がいません",
    detail: "リンクが間違っているか、プロフィールが削除された可能性があります。",
  },
  banned: {
    title: "このサーバーは利用できません",
    detail:
      "管理者が、あなたまたはお使いのネットワークを利用禁止にしました。解除できるのは管理者だけです。",
  },
  signedOut: {
    title: "再ログインが必要です",
    detail: "元のサイトに戻り、そこから対局を開いてください。",
  },
  failed: { title: "開けませんでした", retry: "再試行" },
};

export const GAMES = {
  "tic-tac-toe": { name: "三目並べ", summary: "3×3の○×ゲーム" },
  "four-in-a-row": { name: "四目並べ", summary: "7×6の枠に落とす" },
  gomoku: { name: "五目並べ", summary: "15路で5個以上" },
  "gomoku-exact": { name: "ちょうど五目", summary: "長連は勝ちにならない" },
  "gomoku-swap2": { name: "Swap2五目", summary: "配置後に相手が色を選ぶ" },
  renju: { name: "連珠", summary: "黒に禁手がある五目" },
  connect6: { name: "コネクト6", summary: "2個ずつ打つ六目" },
  custom: { name: "カスタム", summary: "盤も人数も自由" },
};

export const MEMBERS_ONLY = {
  title: "対局にはログインが必要です",
  detail:
    "対局できるのは、このサーバーのサイトでログインした人だけです。ログインして、そのサイトから対局を開いてください。観戦は誰でもできます。",
};

export const LISTS = {
  more: "もっと見る",
  open: "開く",
  withOne: (name) => `${name}と対局`,
  withSeveral: (names) => `${names}と対局`,
};

export const REVIEW = {
  open: "検討",
  analysisBoard: "検討盤",
  analysisDetail: "手を試したり、棋譜を開いたり、1台の端末で2人で対局したりできます。",
};

export const LOADING = {
  slow: "読み込み中…",
  screenFailed: "画面を読み込めません",
  failed: "読み込めませんでした。接続を確認して、もう一度お試しください。",
  reloaded: "ページを再読み込みしました。もう一度操作してください。",
};

export const LANGUAGE = {
  label: "言語 (Language)",
  automatic: "ブラウザに合わせる",
  note: "この翻訳は言語モデルによるものです。修正するには、inarowのソースの protocol/js/languages/ja.js を編集してください。",
  notLoaded: "言語を読み込めませんでした。ページを再読み込みしてください。",
};

// server/web/text/describe.js

export const SUMMARY = {
  line: (length, size) => `${size}の${length}目並べ`,
  exactLine: (length, size) => `${size}の${length}目並べ（長連なし）`,
  renju: (size) => `${size}の連珠`,
  gravity: "重力あり",
  marksPerTurn: (count) => `1回に${count}個`,
  opening: (name) => `${name}で開局`,
  start: (count) => `${count}手の局面から`,
  players: (count) => `${count}人`,
  teams: (count) => `${count}チーム`,
  noTurns: "手番なし",
  perMove: (time) => `1手${time}`,
  turnLimit: (time) => `1手${time}以内`,
  rated: "レート戦",
};

// server/web/text/errors.js

export const ERRORS = {
  byCode: {
    not_found: "サーバーに記録がありません。",
    conflict: "以前の操作と矛盾しています。",
  },
  byCause: {
    too_much_chat: "メッセージが多すぎます。少し待ってから送ってください。",
    chat_off: "このサーバーではチャットを使えません。",
    not_yours: "それはほかのプレイヤーのものです。",
    does_not_fit: "この対局はその形式では保存できません。",
    too_many_tournaments: "未終了の大会が5つあります。先にどれかを終了してください。",
    tournament_full: "この大会は満員です。",
    tournament_started: "この大会はすでに始まっています。",
    tournament_finished: "この大会は終了しました。",
    too_few_entrants: "大会には2人以上必要です。",
    removed: "あなたはこの大会から除外されました。",
    name_taken: "その名前はほかのプレイヤーが使っています。",
    not_met: "挑戦できるのは、対局や大会で一緒になった人だけです。",
    blocked: "このプレイヤーはあなたからの挑戦を受け付けていません。",
    too_many_challenges: "挑戦が多すぎます。返事を待つか、どれかを取り消してください。",
    series_full: "このシリーズは上限に達しました。ホームから新しい大会を主催してください。",
  },
  walkouts: (wait) =>
    `レート戦の途中退出が続いています。次のレート戦の相手探しまで${wait}お待ちください。`,
};

// server/web/text/challenges.js

export const CHALLENGE = {
  title: (name) => `${name}に挑戦`,
  rated: "レート戦",
  send: "挑戦を送る",
  sent: "挑戦を送りました",
  stay: "承諾され、全員がこのページを開くと始まります。",
  mayGo: "このページは閉じてもかまいません。承諾されるとすぐに始まります。",
  declined: (name) => `${name}が挑戦を断りました`,
  inviteAnother: "ほかの人を招待",
  arrived: "挑戦が届いています",
  open: "開く",
  from: (name) => `${name}からの挑戦`,
  awaitsAnswer: "あなたの返事待ち",
  over: "挑戦は終了しました",
  accept: "受ける",
  decline: "断る",
  ended: "その挑戦はもう無効です。",
  home: "ホームへ",
};

// server/web/text/home.js

export const NEW_GAME = {
  title: "何で遊びますか？",
  game: "ゲーム",
  customRules: "カスタムルール",
  optional: "任意",
  invite: "友達対局",
  computer: "CPU対局",
  match: "相手探し",
  fields: {
    rows: "行数",
    cols: "列数",
    win_length: "並べる数",
    players: "人数",
    marks_per_turn: "1回に打つ数",
    teams: "チーム",
    turns: "手番",
    undo: "待った",
    gravity: "石が下に落ちる",
    overline: "長連も勝ち",
    renju: "連珠（黒に禁手あり）",
    swap2: "Swap2で開局",
    start: "開始局面",
    clock: "持ち時間",
    minutes: "持ち時間（分）",
    seconds: "1手の加算（秒）",
    level: "CPUの強さ",
    isRated: "レート戦（対人）",
    isPublic: "ロビー公開",
  },
  turns: { strict: "順番どおり", free: "いつでも" },
  undo: { agreed: "同意で可", free: "自由", off: "なし" },
  none: "なし",
  other: "その他…",
  teamCount: (count) => `${count}チーム`,
  team: (side) => `チーム${side}`,
  player: (seat) => `プレイヤー${seat}`,
  emptyTeam: (side) => `チーム${side}に誰もいません。`,
  clockNeedsTurns: "持ち時間を使うには、手番を「順番どおり」にしてください。",
  matchNeedsTurns: "「相手探し」の対局には持ち時間があるため、手番を「順番どおり」にしてください。",
  ratedNeedsTurns: "レート戦には持ち時間があるため、手番を「順番どおり」にしてください。",
  ratedNeedsNoUndo:
    "レート戦では待ったはできません。待ったを「なし」にするか、レート戦をオフにしてください。",
  challengeNeedsPlayers: "挑戦には2人以上必要です。",
  ratedNeedsPlayers: "レート戦には2人以上必要です。",
  marksNeedTurns: "1回に複数打つには、手番を「順番どおり」にしてください。",
  computerNeedsPlayers: "CPUと対局するには、人数を2人以上にしてください。",
};

export const FIELD_ERRORS = {
  wholeNumber: (label, min, max) => `${label}は${min}〜${max}の整数にしてください。`,
  number: (label, min, max) => `${label}は${min}〜${max}の数にしてください。`,
  renju: {
    rows: "連珠では行数を5〜52にしてください。",
    cols: "連珠では列数を5〜52にしてください。",
    win_length: "連珠では並べる数を5にしてください。",
    players: "連珠では人数を2人にしてください。",
    marks_per_turn: "連珠では1回に打つ数を1にしてください。",
    turns: "連珠では手番を「順番どおり」にしてください。",
    gravity: "連珠では「石が下に落ちる」は使えません。",
  },
  swap2: {
    rows: "Swap2では行数を5〜52にしてください。",
    cols: "Swap2では列数を5〜52にしてください。",
    win_length: "Swap2では並べる数を5にしてください。",
    players: "Swap2では人数を2人にしてください。",
    marks_per_turn: "Swap2では1回に打つ数を1にしてください。",
    turns: "Swap2では手番を「順番どおり」にしてください。",
    gravity: "Swap2では「石が下に落ちる」は使えません。",
  },
};

export const START = {
  example: "任意（例：h8 i9 j7）",
  read: (count) => `毎局、石が${count}個ある局面から始まります。`,
  tooLong: (max) => `開始局面に置ける石は${max}個までです。`,
  tooWide: "開始局面を使えるのは26列（a〜z）までです。",
  needsTurns: "開始局面を使うには、手番を「順番どおり」にしてください。",
  noTeams: "チーム戦では開始局面を使えません。",
  notRated: "レート戦では開始局面を使えません。",
  noOpening: "Swap2は空の盤から始めます。開始局面を消すか、Swap2をオフにしてください。",
};

export const HOME = {
  leaderboards: "ランキング",
  profile: "プロフィール",
  urgent: "あなたを待っています",
  openSeats: "参加者募集中",
  mine: "あなたの対局",
  toWatch: "観戦できる対局",
  enterCode: "コードで参加",
  go: "開く",
  join: "参加",
  watch: "観戦",
  review: "検討",
  remove: "削除",
  program: "プログラム",
  finished: "終局",
  playing: "対局中",
  yourTurn: "あなたの番",
  theirTurn: "相手の番",
  goesOn: "離席中も進行しています",
  challenged: "挑戦が届いています",
  declined: "挑戦は成立しませんでした",
  wantsRematch: "再戦を希望しています",
  readyToStart: "開始できます",
  needsEveryone: "全員が開くと開始",
  seatReady: "席の準備ができました",
  roundReady: "大会の対局を始められます",
  alone: "まだあなただけ",
  seatGone: "その席はたった今埋まりました。ほかを選ぶか、自分で対局を作ってください。",
  timeLeft: (time) => `残り${time}`,
  filled: (taken, all) => `${all}人中${taken}人が着席`,
};

export const DROPPING = {
  waiting: {
    title: "席を空けますか？",
    detail: "対局はまだ始まっていないので、勝敗はつきません。",
    confirm: "空ける",
  },
  withComputer: {
    title: "投了して一覧から消しますか？",
    detail: "CPUとの対局はレートに影響しません。",
    confirm: "投了する",
  },
  withPerson: {
    title: "投了して一覧から消しますか？",
    detail:
      "負けになります。相手が打たなくなった場合は、残しておけば相手の時間切れで勝ちにできます。",
    confirm: "投了する",
  },
  hasStarted: "対局が始まったため、席はそのままです。",
};

export const TOURNAMENTS = {
  title: "大会",
  more: "ほかの大会",
  organise: "大会を主催する",
  organising: "あなたが主催",
  entered: "参加登録済み",
  states: { open: "開始前", running: "開催中", finished: "終了" },
  players: (count) => `${count}人`,
};

export const SEARCH = {
  title: "相手を探しています…",
  detail: "このタブは開いたままにしてください。どの画面にいても、対局は自動で開きます。",
  computer: "待つ間にCPUと対局",
  connecting: "接続中…",
  again: "相手が打たなかったため、別の相手を探しています。",
  elsewhere: "別のタブか端末で相手を探しています。",
  stoppedForGame: "対局があるため、相手探しを中止しました。",
  failed: (reason) => `相手探しを中止しました。${reason}`,
};

export const LEFT_GAME = { goesOn: "対局は続いています", yourTurn: "あなたの番です", go: "対局へ" };

export const NEXT_GAME = {
  one: (name) => `${name}との別の対局で、あなたの番です。`,
  several: (count) => `ほかの${count}局で、あなたの番です。`,
  go: "次の対局",
};

// server/web/text/push.js

export const NOTIFICATION = {
  turn: "あなたの番です",
  challenge: "挑戦が届きました",
  round: "大会の対局を始められます",
  other: "対局があなたを待っています",
  body: "押すと対局が開きます。",
};

export const PUSH = {
  offer: {
    turn: "手番が来たら通知しますか？",
    start: "この対局で出番が来たら通知しますか？",
    round: "対局の準備ができたら通知しますか？",
  },
  accept: "通知する",
  decline: "あとで",
  needsInstalling: "通知を受け取るには、「共有」から「ホーム画面に追加」を選んでください。",
  title: "通知",
  setting: "手番、挑戦、大会の対局をこの端末に通知する",
  blocked: "ブラウザの設定で、このサイトの通知がブロックされています。",
  turnedOn: "通知をオンにしました。プロフィールでオフにできます。",
  failed: "このブラウザでは通知をオンにできませんでした。",
  unknownService: "このサーバーからは、このブラウザに通知を送れません。",
  tooOften: "今日は通知をオンにした回数が多すぎます。明日お試しください。",
};

// server/web/text/room.js

export const ROOM = {
  home: "ホーム",
  rated: "レート戦",
  leavingHosted: {
    title: "対局前に退室しますか？",
    detail: "席は残りますが、期限までに戻らないと不戦敗になります。",
    confirm: "退室する",
    cancel: "待つ",
  },
  leave: "退室",
  later: "あとで",
  leftUnconfirmed:
    "着手を確認できなかったため、まだあなたの番かもしれません。対局を開いて確かめてください。",
  putAside: "対局は保存されています。ここからまた開けます。",
  invite: "招待",
  join: "参加",
};

export const MOVES = {
  title: "棋譜",
  none: "着手はありません。",
  showing: (number, count) => `全${count}手中の${number}手目です。`,
  first: "初手の前",
  previous: "前の手",
  next: "次の手",
  latest: "最終手",
  start: "開始局面",
  withColour: (name, colour) => `${name}（${colour}）`,
  one: (number, name, place) => `${number}手目：${name}、${place}`,
  entry: (number, cell, name) => `${number}手目 ${cell}、${name}`,
};

export const INVITE = {
  title: "友達を招待",
  slow: "このページは閉じてもかまいません。相手が参加するとすぐに始まります。",
  link: "招待リンク",
  share: "共有",
  shared: (game) => `一緒に対局しませんか：${game}`,
  qr: "QRコード",
  scan: "読み取って参加",
  code: "またはコードを伝える",
  level: "CPUの強さ",
  addBot: "CPUを追加",
  loopback: (port) =>
    `このリンクはこのパソコンでしか開けません。ほかの端末の友達を招くには、--listen 0.0.0.0:${port} を付けてサーバーを起動し、このパソコンのネットワークアドレスで開いてください。`,
};

export const JOIN_CARD = {
  open: "席が空いています",
  resumable: "あなたの席があります",
  join: "参加する",
  watch: "観戦する",
  resume: (name) => `${name}として続ける`,
};

export const CHAT = {
  title: "チャット",
  unread: (count) => `チャット、未読${count}件`,
  close: "チャットを閉じる",
  message: "メッセージ",
  prompt: "メッセージを入力",
  send: "送信",
  resend: "再送信",
  playersOnly: "書き込めるのは対局者だけです。",
  mayBePrivate: "書き込めるのは対局者だけです。「相手探し」の対局では、読めるのも対局者だけです。",
  isPrivate: "この対局のチャットは対局者専用です。",
};

export const SETTINGS = {
  title: "設定",
  sound: "効果音",
  confirm: "打つ前に毎回確認する",
  numbers: "盤上に手順を表示する",
  download: "履歴をダウンロード",
};

export const REPLAY = {
  title: "棋譜再生",
  share: "共有",
  shareTitle: "この対局を共有",
  shareDetail:
    "リンクを知っている人は誰でも、対局者の名前と棋譜を見られます。チャットは読めません。",
  link: "棋譜のリンク",
  open: "棋譜を開く",
  takenBack: "この結果は待ったで取り消されました。",
  noMoves: "この対局の棋譜は保存されていません。",
};

export const DOWNLOADS = {
  tournament: { xlsx: "順位表（Excel）", zip: "棋譜（SGF）" },
  title: "棋譜をダウンロード",
  formats: {
    sgf: { name: "SGF", detail: "手順、名前、結果。RenLibなどの棋譜ソフト用" },
    psq: { name: ".psq", detail: "PiskvorkなどのGomocupツール用" },
    h8: { name: "h8", detail: "手順を1行のテキストで（例：h8i9j7）" },
  },
};

// server/web/text/rules.js

export const RULES = {
  title: "ルール",
  line: (length) => `${length}個以上並べると勝ちです。`,
  fullLine: (length) => `${length}個並べると勝ちです。`,
  exactLine: (length) => `ちょうど${length}個並べると勝ちです。長連は勝ちになりません。`,
  renju: "5個並べると勝ちです。黒は三々・四々・長連が禁手です。",
  swap2: "一方が石を3つ置き、もう一方が色を選びます。",
  gravity: "石は下まで落ちます。",
  marksPerTurn: (count) => `初手は1個、その後は${count}個ずつ打ちます。`,
  freeTurns: "誰でもいつでも打てます。",
};

export const RULE_DETAILS = {
  turns: "空いているマスに順番に打ちます。",
  stones: "空いている交点に交互に石を打ちます。黒が先手です。",
  gravity: "列を選ぶと、その列の一番下の空きマスに石が落ちます。",
  directions: "並べる向きは縦・横・斜めです。",
  tooLong: (length) => `この${length}個では勝ちにならず、対局は続きます。`,
  renjuLine: "黒はちょうど5個（五連）、白は5個以上並べると勝ちです。",
  doubleThree: "三々：黒は1手で活三を2つ作れません。",
  doubleFour: "四々：黒は1手で四を2つ作れません。",
  overline: "長連：黒は6個以上並べられません。",
  bans: "禁手の点は盤上に×で示されます。五連ができる手は禁手になりません。",
  swap2: "一方が黒・白・黒の3つの石を置きます。",
  swap2Choice: "もう一方は色を選ぶか、白と黒を1つずつ足して相手に選ばせます。その後は白番です。",
  teams: "同じチームは同じ石を使い、協力して並べます。勝つときも一緒です。",
  start: "毎局、この局面から始まります。",
  draw: "勝負がつかないまま盤が埋まると引き分けです。",
};

export const RULE_PICTURES = {
  line: (length) => `${length}個が切れ目なく並び、勝ちを示す線が引かれている図`,
  tooLong: (length) => `${length}個が切れ目なく並んでいるが、勝ちの線は引かれていない図`,
  gravity: "石が列を落ちて、別の石の上に乗る図",
  marksPerTurn: (count) => `3回の手番に番号を付けた図。1個、${count}個、${count}個の順`,
  doubleThree: "黒の三が2つ交わることになる空点に、×が付いた図",
  doubleFour: "黒の四が2つ交わることになる空点に、×が付いた図",
  overline: "一直線上の黒3個と黒2個の間の空点に、×が付いた図",
  swap2: "黒・白・黒の順に番号を付けた3つの石の図",
  start: (count) => `石が${count}個置かれた盤面`,
};

// server/web/text/analysis.js

export const ANALYSIS = {
  tools: "検討",
  newBoard: "新規",
  open: "開く",
  computer: "CPU戦",
  remove: "削除",
  back: "戻る",
  hints: "ソルバーのヒントを表示",
  start: "双方の手を打つか、棋譜を開いてください。",
  hintsOff: "ソルバーのヒントはオフです。",
  playAgain: "もう一局",
  offline: "接続がありません。打った手は残り、つながると解析されます。",
  full: "これ以上は手を追加できません。変化を削除して空きを作ってください。",
  nothingToReview: "先に何手か打つか、棋譜を開いてください。",
  illegal: (number, cell) =>
    `${number}手目の${cell}はこのルールでは打てないため、手順はその前までです。`,
  banned: (number, cell) => `${number}手目の${cell}は黒の禁手のため、手順はその前までです。`,
  move: (number, cell) => `${number}手目：${cell}`,
  variation: (number, cell) => `${number}手目の変化：${cell}`,
  removing: { title: "この手以降を削除しますか？", confirm: "削除する" },
  share: "この盤を共有",
  shareDetail: "リンクには、この局面とすべての変化、あれば対局者の名前が含まれます。",
  link: "この盤のリンク",
  damaged: {
    title: "リンクが壊れています",
    detail: "途中で切れている可能性があります。リンク全体を送ってもらい、開き直してください。",
  },
};

export const SIDES = {
  black: { label: "黒", toMove: "黒番", wins: "黒の勝ち", canWin: "黒に必勝手順があります。" },
  white: { label: "白", toMove: "白番", wins: "白の勝ち", canWin: "白に必勝手順があります。" },
  red: { label: "赤", toMove: "赤の番", wins: "赤の勝ち", canWin: "赤に必勝手順があります。" },
  yellow: { label: "黄", toMove: "黄の番", wins: "黄の勝ち", canWin: "黄に必勝手順があります。" },
  x: { label: "×", toMove: "×の番", wins: "×の勝ち", canWin: "×に必勝手順があります。" },
  o: { label: "○", toMove: "○の番", wins: "○の勝ち", canWin: "○に必勝手順があります。" },
  named: {
    toMove: (name) => `${name}の番`,
    wins: (name) => `${name}の勝ち`,
    canWin: (name) => `${name}に必勝手順があります。`,
  },
};

export const VERDICT = {
  title: "ソルバーの判定",
  thinking: "思考中…",
  reviewing: "棋譜を解析中…",
  draw: "双方が最善を尽くせば引き分けです。",
  unproved: "この局面の結論は未証明です。",
  best: (cell) => `最善手は${cell}です。`,
  suggestion: (cell) => `ソルバーの候補手は${cell}です。`,
  drawn: "引き分け",
  over: "終局しています。",
  showWin: "勝ち手順",
  showMissedWin: "その勝ち手順",
  showLoss: "負け手順",
  backToGame: "本譜に戻る",
};

export const FINDINGS = {
  course: "対局の流れ",
  next: "次の注目手",
  flawless: "結果を変えた手はありません。双方とも完璧でした。",
  none: "悪手と証明された手はありません。ただし、悪手がなかったとは限りません。",
  kinds: {
    winToLoss: {
      title: "勝ちを逃した手",
      detail: (cell, best) => `${best}なら必勝でした。${cell}では逆に負けます。`,
    },
    winToDraw: {
      title: "勝ちを逃した手",
      detail: (cell, best) => `${best}なら必勝でした。${cell}では引き分け止まりです。`,
    },
    drawToLoss: {
      title: "敗着",
      detail: (cell, best) => `${best}なら引き分けを保てました。${cell}では必敗です。`,
    },
    hadWin: {
      title: "勝ちがあった局面",
      detail: (cell, best) => `${best}なら必勝でした。${cell}の後は、必勝は証明されていません。`,
    },
    lostAfter: {
      title: "ここからは必敗",
      detail: (cell) => `${cell}の後は相手に必勝手順があります。その前の局面は未証明です。`,
    },
  },
};

export const NOT_REVIEWED = {
  sides: "検討できるのは、2人または2チームの対局だけです。",
  turns: "検討できるのは、順番どおりに打つ対局だけです。",
  size: "検討できるのは、26×26までの盤の対局だけです。",
  droppedOut: "誰かが抜けた後も続いたチーム戦は検討できません。",
};

export const NEW_BOARD = {
  title: "新しい盤",
  start: "開始",
  outOfRange: (min, max) => `${min}〜${max}の整数を入力してください。`,
  renjuNeeds:
    "連珠では、盤を5×5以上、並べる数を5、1回に打つ数を1にし、石が落ちない設定にしてください。",
};

export const OPEN_RECORD = {
  title: "棋譜を開く",
  paste: "手順、SGF、.psqを貼り付け",
  chooseFile: "ファイルを選択",
  unreadable: "ファイルを読み込めませんでした。",
  game: "ファイル内の対局",
  moves: (count) => `${count}手`,
  assumed: "棋譜にルールの一部が書かれていないため、次のように仮定しました。変更もできます。",
  cut: "変化が多すぎるため、一部を省きました。",
};

export const PLAY_FROM_HERE = {
  title: "ここからCPUと対局",
  detail: "あなたは手番の側を持ちます。CPUの強さを選んでください。",
  over: "終局しています。続きを打つには1手以上戻してください。",
  teams: "チーム戦は途中の局面から始められません。",
  tooLong: (count) => `対局を始められるのは、石が${count}個までの局面です。`,
};

// server/web/text/records.js

export const RECORDS = {
  empty: "手順が見つかりません。SGF、.psq、または h8 i9 j7 のような形式にしてください。",
  notText:
    "テキストファイルではありません。SGF、.psq、または h8 i9 j7 のような形式で保存してください。",
  tooLarge: "棋譜が大きすぎます。変化を減らし、1局だけで保存してください。",
  inGame: (number, reason) => `${number}局目を読み込めません。${reason}`,
  inVariation: (number, reason) => `変化${number}を読み込めません。${reason}`,
  onLine: (line, reason) => `${line}行目を読み込めません。${reason}`,
  notAMove: (piece) =>
    `「${bidiIsolate(piece)}」は手として読めません。h8のように、列の英字と行の数字で書いてください。`,
  numberPair: (pair) =>
    `「${pair}」では、どちらが行か、0から数えるのかが分かりません。h8のように、英字と数字で書いてください。`,
  scoreOrMove: (number) =>
    `末尾の「${number}」はソルバーの評価値かもしれません。評価値なら削除し、手ならその前の空白を消してください。`,
  misnumbered: (number) => `手の番号${number}が順番どおりではありません。`,
  notPsq: (piece) =>
    `「${bidiIsolate(piece)}」は手として読めません。.psqでは、8,8,0のように1行ごとに列、行、時間を書きます。`,
  notSgf: (piece) => `「${bidiIsolate(piece)}」はSGFのこの位置には書けません。`,
  notSgfPoint: (piece) =>
    `「${bidiIsolate(piece)}」は座標ではありません。SGFではhhのように英字2文字で書きます。`,
  cutShort: "SGFが途中で切れています。末尾の閉じかっこがありません。",
  badSize: (size) => `「${bidiIsolate(size)}」は盤の大きさとして読めません。`,
  offBoard: (cell, corner) => `${cell}は盤の外です。この盤はa1から${corner}までです。`,
  moveOffBoard: (number, move, cols, rows) =>
    `${number}手目の「${move}」は${cols}×${rows}の盤の外です。`,
  noSuchColumn: (number, column, last) =>
    `${number}手目は${column}列ですが、列は1から${last}までです。`,
  columnFull: (number, column) => `${number}手目の${column}列はすでにいっぱいです。`,
  twice: (cell, first, second) => `${cell}が${first}手目と${second}手目の2回打たれています。`,
  outOfTurn: (number, move) =>
    `${number}手目の「${move}」は手番が違います。黒から始め、パスせず交互に打つ必要があります。`,
  unevenSetUp: (black, white) =>
    `配置された石（黒${black}個、白${white}個）は、黒から交互に打った数と合いません。`,
  wrongSideToMove: "手番の色が、配置された石の数と合いません。",
  editedBoard: "このSGFは石を取り除いているか、対局の途中で石を配置しています。",
};

export const PASTED_START = {
  manyGames: "複数の対局が含まれています。開始局面にする1局だけを貼り付けてください。",
  otherBoard: (rows, cols) =>
    `盤の大きさが違う棋譜です。行数を${rows}、列数を${cols}にしてください。`,
  otherTurns: (marks) => `手番の進み方が違う棋譜です。1回に打つ数を${marks}にしてください。`,
};

// server/web/text/people.js

export const PERSON = {
  profile: "プロフィール",
  challenge: "挑戦する",
  block: "ブロック",
  unblock: "ブロック解除",
  loading: "読み込み中…",
  more: (count) => `ほか${count}人`,
  noProfile: "このプレイヤーにはまだプロフィールがありません。",
  notMet: "挑戦できるのは、対局や大会で一緒になり、あなたをブロックしていない人だけです。",
  isBlocked: "このプレイヤーをブロックしています。挑戦は届かず、チャットも表示されません。",
  leavingGame: {
    title: "対局画面を離れますか？",
    detail: "対局はそのまま進み、離れている間に負けることもあります。",
    confirm: "離れる",
    cancel: "とどまる",
  },
};

export const PROFILE = {
  title: "プロフィール",
  guest:
    "アカウントなしのゲストとして利用中です。復元リンクがあれば、別の端末でも、Cookieを消した後でも、このプロフィールを使えます。",
  newGuest:
    "アカウントなしのゲストとして利用中です。名前を決めるか誰かと対局すると、プロフィールが作られます。",
  user: (name) => `元のサイトから、${name}としてログインしています。`,
  erase: "プロフィールを削除",
  blocked: "ブロック中のプレイヤー",
  unblock: (name) => `${name}のブロックを解除`,
};

export const PUBLIC_NAME = {
  title: "あなたの公開名",
  label: "公開名",
  where:
    "プロフィールとランキングに表示されます。対局ごとに別の名前を入力しても、公開名は変わりません。",
  none: "公開名はまだありません。",
  unnamed: (name) => `名前が未設定のため、「${name}」と表示されます。`,
  setBySite: "公開名は元のサイトで設定されています。変更はそちらで行ってください。",
  choose: "名前を決める",
  change: "変更",
  changeName: "公開名を変更",
  save: "保存",
  empty: "名前を入力してください。",
};

export const AFTER_RATED_GAME = {
  link: "レートを残すには、復元リンクを保存してください。",
  showLink: "リンクを表示",
  skipLink: "スキップ",
  name: "レートに表示する名前がまだありません。",
};

export const HISTORY = {
  title: "対局履歴",
  none: "まだありません。対人戦が終わると、ここに表示されます。",
  alone: "ひとりで対局",
  won: "勝ち",
  lost: "負け",
  theirs: { none: "公開されている対局はありません。", won: "勝ち", lost: "負け" },
};

export const RECOVERY_LINK = {
  title: "あなたの復元リンク",
  link: "復元リンク",
  how: "安全な場所に保存してください。開くか読み取ると、どの端末でもこのプロフィールを使えます。",
  warning:
    "他人には教えないでください。このリンクがあれば誰でも、あなたとして対局し、履歴を見て、プロフィールを削除できます。有効期限はありません。",
};

export const TRANSFER = {
  title: "このプロフィールを使いますか？",
  ratedGames: (count) => `レート戦${count}局`,
  noRatedGames: "レート戦なし",
  unnamed: "名前が未設定のゲスト",
  fromLink: {
    explanation: "自分のプロフィールの場合だけ続けてください。",
    showOwnLink: "先に今の復元リンクを表示",
    accept: "このプロフィールを使う",
    decline: "今のままにする",
  },
  fromCookie: {
    explanation:
      "このブラウザで以前使っていたプロフィールです。残せるのは1つだけで、もう一方はこのブラウザから消えます。",
    showOwnLink: "今のプロフィールのリンク",
    showEarlierLink: "以前のプロフィールのリンク",
    acceptNamed: (name) => `「${name}」に戻す`,
    accept: "以前のものに戻す",
    declineNamed: (name) => `「${name}」だけ残す`,
    decline: "今のものだけ残す",
  },
  losesNamedProfile: (name) =>
    `このブラウザのプロフィール「${name}」と入れ替わります。その復元リンクを保存しておかないと、対局、レート、大会の記録を失います。`,
  losesProfile:
    "このブラウザのプロフィールと入れ替わります。その復元リンクを保存しておかないと、対局と大会の記録を失います。",
  losesSeats: "未終了の対局の席は、このブラウザから消えます。",
  losesSignIn: "このタブは元のサイトからログアウトします。",
  losesNothing: "このブラウザには、失われるプロフィールはありません。",
  doneNamed: (name) => `このブラウザのプロフィールを「${name}」にしました。`,
  done: "このブラウザのプロフィールを切り替えました。",
  refusals: {
    empty: {
      title: "このリンクにはプロフィールがありません",
      detail:
        "途中で切れているかもしれないので、コピーし直してください。また、持ち主が公開名を決めるか、対人戦か大会に参加するまでは、リンクは空のままです。",
    },
    erased: { title: "このリンクのプロフィールは削除済みです", detail: "元には戻せません。" },
  },
  unchanged: "このブラウザでは何も変更されていません。",
  carryOn: "続ける",
};

export const ERASING = {
  title: "プロフィールを完全に削除しますか？",
  goes: {
    title: "消えるもの",
    points: [
      "すべての端末のプロフィール、レート、ブロック、対局と大会の一覧。",
      "すべての対局室、対局、大会での名前、ID、チャット。ほかの人には「削除済みプレイヤー」と表示されます。",
      "ひとりで打った対局の棋譜と、有効な招待。",
      "進行中の対人戦。投了になります。",
      "大会への参加。棄権になり、主催する開始前の大会は終了します。",
      "ブラウザが記憶している名前と席。",
    ],
  },
  stays: {
    title: "残るもの",
    points: [
      "対人戦の棋譜。対局相手と、リンクを知っている人が見られます。",
      "対局相手のレートと、大会の名前や結果。",
      "利用禁止の措置。",
    ],
  },
  keep: "やめる",
  confirm: "完全に削除",
  done: "プロフィールを削除しました。新しいゲストになりました。",
  doneForUser: "プロフィールを削除しました。ここではゲストになります。",
};

export const RATINGS = {
  title: "レート",
  none: "レート戦はまだありません。",
  howTo: "レート戦はまだありません。対局を始めるときに「レート戦」にチェックを入れてください。",
  provisional: "暫定",
  untilListed: (count) => `遅くともあと${count}局で、ランキングの対象になります。`,
  guestsUnlisted: "このサーバーのランキングに載るのは、サイトでログインした人だけです。",
  uncounted: {
    unplayed: "手番が全員に回らなかったため、レートの対象外です。",
    aborted: "対局が中止されたため、レートの対象外です。",
    quick_resignation: "ゲスト同士でこれほど早く投了した場合、勝者のレートは上がりません。",
    daily_limit: "同じゲスト同士のレート戦は1日30局までのため、レートの対象外です。",
  },
  teamSeats: (teams) => `席 ${teams}`,
  against: (team, other) => `${team} 対 ${other}`,
  games: (count) => `${count}局`,
  changed: (rating, change) => `レート ${rating}（${change}）`,
  unchanged: (rating) => `レート ${rating}（変動なし）`,
  chart: (count, from, to) => `${count}局で${from}から${to}に推移`,
};

export const LEADERBOARD = {
  title: "ランキング",
  game: "ゲーム",
  rank: "順位",
  name: "名前",
  rating: "レート",
  games: "局数",
  loading: "読み込み中…",
  empty: "このゲームにはまだ誰も載っていません。",
  how: "レート戦を20局打つか、その前にレートが安定すると掲載されます。サイト経由でログインするサーバーでは、ゲストは載りません。",
};

// server/web/text/entrant.js

export const AUTO_JOIN = {
  awaited: (name) => `${name}が待っています`,
  paired: (name) => `相手は${name}です`,
  waits: (wait) => `入室期限まであと${wait}です。`,
  yourMove: "あなたの番です",
  playing: (name) => `${name}と対局中`,
  returnWithin: (wait) => `${wait}以内に戻ってください。`,
  elsewhere: (name) => ({ title: `${name}との対局`, detail: "別の場所で開いています。" }),
  go: "対局へ",
  needed: "大会の対局に入ってください。",
  leavingOtherGame: {
    title: "この対局を離れて、大会の対局に移りますか？",
    detail: "この対局はそのまま進み、離れている間に負けることもあります。",
    confirm: "大会の対局へ",
    cancel: "続ける",
  },
};

export const TOURNAMENT_ROOM = {
  deadline: "期限までに相手が来なければ不戦勝です。一度来て退室した場合は、対局が始まります。",
  mayLeave: "待つ間に順位表を見てもかまいません。自動でここに戻ります。",
  resigningEarly:
    "まだ手番を一度も終えていないため、欠場扱いになります。2局続けて欠場すると大会は棄権になります。",
  resigning: "相手に1点が入ります。大会には引き続き参加できます。",
  dropped: "大会が終了したため、この対局は順位に反映されません。",
  closed: "この対局室は閉じられました。",
  scored: (score) => `主催者が結果を${score}としました。`,
  awarded: (name) => `主催者が${name}の勝ちとしました。`,
  returning: (wait) => `${wait}後に順位表に戻ります。`,
  stay: "とどまる",
};

export const OUTCOME = {
  won: (name) => `${name}に勝ちました`,
  lost: (name) => `${name}に負けました`,
  drew: (name) => `${name}と引き分けました`,
  neitherScored: (name) => `あなたも${name}も0点です`,
  corrected: "この結果は主催者が決めました。",
  wonByForfeit: "不戦勝です",
  removed: (name) => `${name}は除外されました。`,
  withdrew: (name) => `${name}は棄権しました。`,
  absent: (name) => `${name}は欠場しました。`,
  missed: (name) => `${name}との対局を欠場しました`,
  lastChance: "次も欠場すると棄権になります。",
  closed: (name) => ({
    title: `${name}との対局は閉じられました`,
    detail: "主催者が結果を決めない限り、どちらも0点です。",
  }),
  annulled: (name) => ({
    title: `${name}との対局は無効です`,
    detail: "どちらかが、対局の半分を終えずに大会を抜けました。",
  }),
};

export const NEWS = {
  of: (tournament, news) => `${tournament}：${news}`,
  sentence: (heading) => `${heading}。`,
  begun: (number) => `${number}回戦が始まりました。`,
  bye: (number) => `${number}回戦が始まりました。あなたは抜け番です。`,
  startsAt: (time) => `開始日時が${time}に変わりました。`,
  noStartTime: "大会は主催者の合図で始まることになりました。",
  paused: "大会は一時停止中です。対局は続きますが、次の回戦は始まりません。",
  resumed: "大会が再開されました。",
  corrected: (round, result) => `主催者が${round}回戦の結果を訂正しました。${result}。`,
  stopped: (result) => `主催者が対局を止め、結果を決めました。${result}。`,
  annulled: (round) => `途中で抜けた人がいるため、あなたの${round}回戦の対局は無効になりました。`,
  renamed: (name) => `大会でのあなたの名前は「${name}」になりました。`,
  dropped: "あなたは大会の参加者一覧から外れました。",
  removed: "あなたは大会から除外されました。",
  absent: "2局続けて欠場したため、大会は棄権になりました。",
  finished: "大会は終了しました。",
};

export const ENTRY = {
  title: "あなたの参加状況",
  enter: "参加する",
  unnamed: "ほかの人に分かるように、名前を入力してください。",
  taken: "同じ名前の参加者がいます。1〜2文字足してください。",
  again: "再参加する",
  withdraw: "棄権する",
  go: "対局へ",
  invited: { title: "この大会に参加" },
  late: {
    title: "途中参加できます",
    detail: "次の組み合わせから対局します。出なかった回戦は0点です。",
  },
  closed: { title: "受付は終了しました", detail: "対局はすべて観戦できます。" },
  entered: (name) => `${name}として参加中`,
  startsOn: (time) => `${time}に始まります。`,
  startsByHand: "1回戦は主催者が開始します。",
  due: (name) => ({ title: `相手は${name}です` }),
  bye: {
    title: "この回戦は抜け番です",
    withPoint: "人数が奇数のため今回は休みで、1点が入ります。",
    withoutPoint: "人数が奇数のため今回は休みです。",
  },
  unpaired: {
    title: "次の組み合わせから参加します",
    detail: "この回戦の組み合わせは、あなたの参加前に決まりました。",
  },
  keepOpen: "このページを開いておくと、自動で対局に移ります。",
  paused: "主催者が大会を一時停止したため、次の回戦はまだ始まりません。",
  noMoreGames: "あなたの対局はすべて終わりました。ほかの対局はまだ続いています。",
  correction: (round, result) => `主催者が${round}回戦の結果を決めました。${result}。`,
  withdrawn: { title: "棄権しました" },
  absent: { title: "棄権になりました", detail: "2局続けて欠場しました。" },
  removed: { title: "以降の回戦には出られません", detail: "大会から除外されました。" },
  resultsStand: "これまでの結果は有効です。",
  resultsAnnulled: "対局の半分を終えていないため、あなたの対局はすべて無効です。",
  placed: (rank, count, points) => `${count}人中${rank}位（${points}）でした`,
  withdrawing: { title: "この大会を棄権しますか？", confirm: "棄権する" },
  costs: {
    beforeStart: "参加者一覧から外れます。開始前なら再参加できます。",
    mayReturn: "再参加しない限り、以降の組み合わせには入りません。これまでの結果は有効です。",
    final: "以降の組み合わせには入らず、再参加もできません。これまでの結果は有効です。",
    forfeits: "残りの対局は不戦敗になり、再参加もできません。これまでの結果は有効です。",
    annuls:
      "対局の半分を終えていないため、あなたの対局はすべて無効になります。再参加もできません。",
  },
};

// server/web/text/tournaments.js

export const POINTS = {
  whole: (count) => `${count}点`,
  underOne: (score) => `${score}点`,
  fractional: (score) => `${score}点`,
};

export const SYSTEMS = { swiss: "スイス式", "round-robin": "総当たり" };

export const NEW_TOURNAMENT = {
  intro: "共有用のリンクができます。参加者は名前を入れるだけで、各回戦は自動で進みます。",
  following: (name) => ({
    title: "来週の大会",
    intro: `「${name}」に続くシリーズの大会です。シリーズには共通のリンクとシーズン順位表があります。`,
  }),
  example: "金曜の例会",
  create: "大会を作成",
  unnamed: "大会名を入力してください。",
  pastStart: "その日時は過ぎています。先の日時を選ぶか、空欄にしてください。",
  partialStart: "日付と時刻の両方を入力するか、空欄にしてください。",
  clearStart: "開始日時を消す",
  unscheduled: "空欄の場合は、全員がそろったらあなたが開始します。",
  scheduled: (zone) => `この日時に自動で始まります。タイムゾーンは${zone}です。`,
  fields: {
    title: "大会名",
    startsAt: "開始日時（任意）",
    game: "ゲーム",
    system: "方式",
    rounds: "回戦数",
    games: "同じ相手との局数",
    wait: "入室期限",
    pause: "休憩",
    isRated: "レート戦",
    isPublic: "ホーム画面に掲載する",
  },
  games: { 1: "1局", 2: "2局（先後交代）" },
  systems: {
    swiss: "毎回、得点の近い人同士が当たります。最大256人で、途中参加もできます。",
    "round-robin": "全員と当たります。最大64人で、開始前の参加登録が必要です。",
  },
};

export const TOURNAMENT = {
  missing: {
    title: "大会が見つかりません",
    detail: "リンクが間違っているか、途中で切れている可能性があります。",
  },
  failed: "大会を開けませんでした",
  rounds: (count) => `全${count}回戦`,
  endedEarly: (played, count) => `全${count}回戦中${played}回戦で終了`,
  twoGames: "同じ相手と2局",
  open: "参加受付中",
  startsOn: (date) => `${date}開始`,
  startsIn: (time, wait) => `${time}開始（あと${wait}）`,
  tooFew: "2人集まると開始",
  pausedIn: (number, count) => `${number}回戦（全${count}回戦）の後で一時停止`,
  pausedAfter: (number) => `${number}回戦を終えて一時停止中`,
  pausedBeforeStart: "開始前で一時停止中",
  round: (number, count) => `${number}回戦（全${count}回戦）`,
  nextIn: (number, wait) => `${number}回戦まであと${wait}`,
  pairing: (number) => `まもなく${number}回戦…`,
  calledOff: "結果なしで終了",
  won: (name) => `${name}が優勝`,
  shared: (names) => `${names}が同点優勝`,
  sharedByMany: (count) => `${count}人が同点優勝`,
};

export const STANDINGS = {
  title: "順位表",
  players: "参加者",
  nobody: "参加者はまだいません。",
  crossTable: "星取表",
  rank: "順位",
  number: "番号",
  name: "名前",
  points: "得点",
  tiebreak: "タイブレーク",
  statuses: { withdrawn: "棄権", absent: "棄権", removed: "除外" },
  edit: "編集",
  bye: "抜け番",
  round: (number) => `${number}R`,
  tiebreaks: {
    swiss:
      "タイブレークは対局相手の得点の合計です（FIDE規定のブッフホルツ）。抜け番、不戦、欠場の回戦は、本人の得点を上限つきで加えます。棄権した相手は、以降の各回戦を½点として数えます。",
    "round-robin":
      "タイブレークは、自分が勝った相手の得点と、引き分けた相手の得点の半分の合計です（ゾンネボルン・ベルガー）。",
  },
  byRound: "各回戦の得点です。小さい数字は相手の番号です。",
  byRoundOnProjector: "各回戦の得点です。",
  byOpponent: "各行は、その番号の相手から得た得点です。",
  correction: (round, game) => `${game}（${round}回戦）`,
  corrected: (results) => `主催者による訂正：${results}。`,
  otherResults: (count) => `ほか${count}件`,
  annulled: "対局の半分を終えずに抜けた人の対局は、すべて無効です。",
  playing: (name, other) => `${name}は${other}と対局中`,
  result: (name, points, other) => `${name}：${other}との対局で${points}`,
};

export const RESULT_NOTES = {
  forfeit: { word: "不戦", sign: "不", key: "「不」は不戦勝・不戦敗です。" },
  corrected: { word: "訂正", sign: "*", key: "「*」は訂正された結果です。" },
  annulled: { word: "無効", key: "取り消し線のある結果は無効です。" },
};

export const ROUND = {
  title: (number) => `${number}回戦`,
  previous: "前の回戦",
  next: "次の回戦",
  games: "対局",
  watch: "観戦",
  replay: "棋譜",
  unplayed: "未対局",
  versus: "対",
  bye: (name) => `${name}は抜け番です。`,
};

export const ORGANISER = {
  title: "あなたが主催者です",
  more: "その他",
  start: "1回戦を開始",
  startingEarly: {
    title: "予定より早く始めますか？",
    detail: "登録済みでまだ来ていない人は、最初の対局に間に合わないかもしれません。",
    confirm: "今すぐ開始",
  },
  tooFew: "参加者が2人になると開始できます。",
  ready: (players, rounds) => `${players}なので、${rounds}です。`,
  startsByItself: "自動で始まります。",
  running: "各回戦は自動で進みます。",
  lastRound: "これが最終回戦です。",
  paused: {
    open: "再開するまで大会は始まりません。",
    running: "対局は続きますが、再開するまで次の回戦は始まりません。",
  },
  finished: "結果と名前は終了後も訂正できます。",
  pause: "一時停止",
  resume: "再開",
  settings: "設定を変更",
  fewerRounds: "同じ相手とは再び当たらないため、人数が少ないと回戦数が減ることがあります。",
  save: "保存",
  nextWeek: "来週の大会を作成",
  end: { open: "大会を中止", running: "大会を終了" },
  ending: {
    open: {
      title: "大会を中止しますか？",
      detail: "対局は行われず、再開もできません。",
      confirm: "中止する",
    },
    running: {
      title: "大会を今すぐ終了しますか？",
      detail:
        "最後に完了した回戦までの順位で確定します。進行中の回戦は含めません。その対局は続き、レート戦ならレートにも反映されますが、得点にはなりません。大会は再開できません。",
      confirm: "終了する",
    },
  },
  edit: (name) => `${name}の名前変更・除外`,
  newName: "名前",
  unnamed: "プレイヤーの名前を入力してください。",
  renaming:
    "この大会とその対局での名前が変わり、本人は元に戻せません。本人のプロフィールの名前は変わりません。",
  rename: "名前を変更",
  remove: "大会から除外",
  removing: {
    title: (name) => `${name}を除外しますか？`,
    beforeStart: "参加者一覧から外れ、再参加はできません。",
    afterStart: {
      swiss:
        "組まれている対局は不戦敗になり、再参加はできません。これまでの結果は有効です。名前は順位表に残り、後からも変更できます。",
      "round-robin":
        "組まれている対局は不戦敗になり、再参加はできません。対局の半分を終えていなければ、その人の対局はすべて無効になります。名前は順位表に残り、後からも変更できます。",
    },
    confirm: "除外する",
  },
};

export const CORRECTION = {
  title: "結果を訂正",
  round: "回戦",
  game: "対局",
  choose: "対局を選択…",
  results: "結果",
  wins: (name) => `${name}の勝ち`,
  draw: "引き分け",
  neitherScores: "両者0点",
  running: "この対局は進行中です。結果を決めると、両者ともその場で終了します。",
  ended: "順位表は変わります。棋譜、レート、決定済みの組み合わせは変わりません。",
  save: "結果を確定",
  stop: "止めて確定",
};

export const SERIES = {
  table: "シーズン順位表",
  played: "出場数",
  event: (number) => `第${number}回`,
  noResults: "まだ誰も対局していません。",
  earlier: "過去の大会",
  open: { open: "参加・観戦", running: "対局・観戦", finished: "結果を見る" },
  share: "シリーズを共有",
  oneLink: "このリンクは変わらず、いつも最新の大会につながります。",
  link: "シリーズのリンク",
  scan: "読み取って最新の大会へ",
};

export const SHARING = {
  invite: "参加者を招待",
  title: "共有とダウンロード",
  link: "大会のリンク",
  scan: "読み取って参加",
  scanToWatch: "読み取って観戦",
  projector: "大画面表示",
  leaveProjector: "大画面表示を終了",
};

// server/web/text/admin.js

export const ADMIN = {
  title: "管理",
  loading: "読み込み中…",
  refresh: "更新",
  emptyPage: "このページにはもう何もありません。",
  page: (number) => `${number}ページ`,
  actionOn: (action, subject) => `${action}：${subject}`,
};

export const KEY = {
  label: "APIキー",
  where:
    "サーバーのAPIキーを貼り付けてください。自分で設定していなければ、データの保存先と同じ場所のファイル（inarow.db-keyなど）にあります。場所はサーバーのログに出ています。",
  kept: "キーを記憶するのはこのタブだけです。",
  submit: "ログイン",
  forget: "キーの記憶を消す",
  missing: "先にキーを貼り付けてください。",
  wrong: "このサーバーのキーではありません。",
  changed: "そのキーは使えなくなりました。新しいキーを貼り付けてください。",
  none: "このサーバーにはAPIキーがないため、管理できません。",
  howToAdd:
    "INAROW_API_KEYに32文字以上の秘密の文字列（全ノード共通）を設定して再起動し、このページを再読み込みしてください。対局をSQLiteファイルに保存するサーバーは、キーを自動で作ります。",
};

export const ROOMS = {
  title: "対局室",
  open: "使用中の対局室",
  empty: "使用中の対局室はありません。",
  field: "対局室のコードかリンク",
  invalid: "対局室のコードかリンクを入力してください。",
  states: { waiting: "待機中", playing: "対局中", finished: "終局" },
  public: "公開",
  private: "非公開",
  watch: "観戦",
  close: "閉鎖",
  bot: "CPU",
  anonymous: "プロフィールなし",
  offline: "オフライン",
  spectator: "観戦者のアドレス",
  addressOf: (names) => `${names}のアドレス`,
  seats: (count) => `${count}人`,
  addresses: (count) => `アドレス${count}件`,
  closing: (room) => ({
    title: `対局室${room}を閉鎖しますか？`,
    detail:
      "室内の全員が切断され、チャットと履歴は完全に削除されます。進行中の対局は中止になります。大会の対局は、主催者が結果を決めない限り0–0になります。",
    confirm: "閉鎖する",
    done: "対局室を閉鎖しました。",
    refused: { no_such_room: "その対局室はありません。すでに閉鎖された可能性があります。" },
  }),
};

export const PLAYER_ADMIN = {
  title: "プレイヤー",
  playerField: "本人のリンクかID",
  invalidPlayer: "プロフィールのリンクでもプレイヤーのIDでもありません。",
  addressField: "アドレスかネットワーク",
  invalidAddress: "アドレスか、192.0.2.0/24のようなネットワークを入力してください。",
  bans: "利用禁止の一覧",
  noBans: "利用禁止の人はいません。",
  ban: "利用禁止",
  erase: "削除",
  lift: "解除",
  unknown: "このIDのプロフィールはありません。正しいか確認してください。名前はIDではありません。",
  banning: (name) => ({
    title: `${name}を利用禁止にしますか？`,
    detail:
      "切断され、解除するまで対局に参加できません。参加中の大会からは除外され、解除しても戻りません。ゲストは、アドレスも禁止しないと新しいプロフィールで戻れます。",
    confirm: "利用禁止にする",
    done: `${name}を利用禁止にしました。`,
  }),
  banningAddress: (address) => ({
    title: `${address}の全員を利用禁止にしますか？`,
    detail:
      "切断され、解除するまで対局に参加できません。学校やクラブ全体で1つのアドレスを使っていることもあります。自分のアドレスを禁止しても、この画面は使えます。",
    confirm: "利用禁止にする",
    done: `${address}を利用禁止にしました。`,
    refused: {
      bad_request: `${address}はアドレスでもネットワークでもないため、何も禁止していません。`,
    },
  }),
  lifting: (who) => ({
    title: `${who}の利用禁止を解除しますか？`,
    detail: "ほかの利用禁止に該当しなければ、すぐに対局できるようになります。",
    confirm: "解除する",
    done: "利用禁止を解除しました。",
  }),
  erasing: (name) => ({
    title: `${name}を完全に削除しますか？`,
    detail:
      "プロフィール、レート、名前、チャットがすべて消え、ほかの人には「削除済みプレイヤー」と表示されます。対局は投了、大会は棄権になります。利用禁止にはなりません。元には戻せません。",
    confirm: "完全に削除",
    done: "プレイヤーを削除しました。",
    refused: {
      not_found: "そのIDのプロフィールはありませんでした。対局室に残っていた分は削除しました。",
    },
  }),
};

export const TOURNAMENT_ADMIN = {
  title: "大会",
  all: "すべての大会",
  one: "大会",
  empty: "大会はありません。",
  field: "大会のリンクかID",
  invalid: "大会のリンクでもIDでもありません。",
  shortId: (id) => `ID ${id}…`,
  listed: "一覧に掲載中",
  unlisted: "非掲載",
  manage: "管理",
  view: "表示",
  end: "終了",
  unlist: "一覧から外す",
  organiser: "主催者",
  entrants: "参加者",
  noEntrants: "参加者はいません。",
  statuses: { withdrawn: "棄権", removed: "除外", absent: "欠場" },
  remove: "除外",
  ending: (name) => ({
    title: `「${name}」を終了しますか？`,
    detail:
      "以降の回戦は行われません。進行中の回戦は得点になりませんが、レート戦はレートに反映されます。元には戻せません。",
    confirm: "大会を終了",
    done: "大会を終了しました。",
    refused: { tournament_finished: "大会はすでに終了しています。" },
  }),
  endingListed:
    "以降の回戦は行われません。進行中の回戦は得点になりませんが、レート戦はレートに反映されます。公開一覧からは外れますが、リンクは使えます。元には戻せません。",
  unlisting: (name) => ({
    title: `「${name}」を公開一覧から外しますか？`,
    detail: "リンクは引き続き使えます。再掲載はできません。",
    confirm: "一覧から外す",
    done: "大会を一覧から外しました。",
    refused: { tournament_finished: "大会はすでに一覧から外れています。" },
  }),
  removing: (name) => ({
    title: `${name}を除外しますか？`,
    detail:
      "現在の対局は不戦敗になり、再参加はできません。名前は順位表に残るので、不適切なら名前も変更してください。",
    confirm: "除外する",
    done: `${name}を除外しました。`,
    refused: {
      tournament_finished: "大会はすでに終了しています。",
      not_found: "すでに大会を抜けています。",
    },
  }),
  removingBeforeStart: "参加者一覧から外れ、再参加はできません。",
};

export const RENAMING = {
  rename: "名前を変更",
  title: (name) => `「${name}」の名前を変更`,
  field: "新しい名前",
  ofEntrant:
    "新しい名前はこの大会とその対局で表示され、本人は元に戻せません。本人のプロフィールの名前は変わりません。",
  ofTournament: "新しい名前はすべての場所に表示されます。主催者は再び変更できます。",
  save: "保存",
  blank: "名前を入力してください。",
  done: "名前を変更しました。",
};
