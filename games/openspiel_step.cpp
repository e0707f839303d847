// The step of cwm/contract/abi.py for any sequential OpenSpiel game.
//
// A row cannot hold an OpenSpiel state, so each state is kept here under the address of its row. Whatever is out
// of the ordinary, such as an illegal action or an error in OpenSpiel, is handed to the step in CPython, which
// then gives the answer or the fault. The names in capitals are defined by openspiel_library.py.

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <unordered_map>

#include "open_spiel/spiel.h"

namespace {

using open_spiel::State;
using Word = int64_t;
using Step = Word (*)(Word, Word *, Word, Word *, Word *, Word);
using Spell = void (*)(const char *text, Word size, Word *code);

struct Move {
    Word code, number;
    double weight;
};

struct Position {
    std::unique_ptr<State> state;
    // OpenSpiel's number for each legal action, and their codes, which are left out where they are the same.
    std::vector<Word> numbers, codes;
    // A step that fails half way spoils the state. The first `depth` actions of its history still tell what it was.
    bool spoiled = false;
    size_t depth = 0;
};

struct Context {
    std::unique_ptr<State> first;
    Step fallback;
    Spell spell;  // null where actions are numbers
    volatile Word *trail;
    Word side;
    bool printed_in_full;
    std::unordered_map<Word *, Position> positions;
    std::unordered_map<std::string, Word> codes;
    // Room to work in.
    std::vector<Word> history;
    std::vector<Move> moves;
    std::vector<double> weights;
    // The row that was last written, and its position: a rollout stays in one row.
    Word *latest_row = nullptr;
    Position *latest = nullptr;
};

// While one of these lives, the trail shows that a hang or a crash is OpenSpiel's.
struct Call {
    volatile Word *trail;
    Word outer;
    explicit Call(const Context &context) : trail(context.trail), outer(trail[CWM_CALLER]) {
        trail[CWM_FUNCTION] = CWM_APPLY_ACTION;
        trail[CWM_CALLER] = context.side;
        trail[CWM_CALLS] = trail[CWM_CALLS] + 1;
    }
    ~Call() { trail[CWM_CALLER] = outer; }
};

void require(bool holds) {
    if (!holds) throw std::runtime_error("left to CPython");
}

bool fits(size_t actions) { return actions > 0 && CWM_ACTIONS + 2 * actions <= CWM_ANSWER_WORDS; }

Word code_of(Context &context, const std::string &text) {
    if (auto known = context.codes.find(text); known != context.codes.end()) return known->second;
    Word code = CWM_STAY;
    context.spell(text.data(), text.size(), &code);
    require(code != CWM_STAY);
    return context.codes[text] = code;
}

// List actions as OpenSpielRules does: in order of their codes, each once, and none that cannot happen.
void list_sorted(Context &context, Position &position, int player, Word *listed) {
    std::vector<Move> &moves = context.moves;
    std::vector<double> &weights = context.weights;
    moves.clear(), weights.clear();
    auto add = [&](Word number, double weight) {
        if (!(weight > 0)) return;
        Word code = context.spell ? code_of(context, position.state->ActionToString(player, number)) : number;
        moves.push_back({code, number, weight});
    };
    if (player == CWM_CHANCE)
        for (auto [number, weight] : position.state->ChanceOutcomes()) add(number, weight);
    else
        for (Word number : position.numbers) add(number, 1);
    auto before = [](const Move &left, const Move &right) { return left.code < right.code; };
    if (!std::is_sorted(moves.begin(), moves.end(), before)) std::stable_sort(moves.begin(), moves.end(), before);
    position.numbers.clear();
    for (const Move &move : moves) {
        if (position.codes.empty() || position.codes.back() != move.code)
            position.codes.push_back(move.code), position.numbers.push_back(move.number), weights.push_back(0);
        require(position.numbers.back() == move.number);  // two actions may have one string
        weights.back() += move.weight;
    }
    require(fits(weights.size()));
    listed = std::copy(position.codes.begin(), position.codes.end(), listed);
    if (player == CWM_CHANCE) std::memcpy(listed, weights.data(), weights.size() * sizeof(double));
}

void list_actions(Context &context, Position &position, int player, Word *listed) {
    bool plain = player != CWM_CHANCE && !context.spell;
    if (player != CWM_CHANCE) {
        position.numbers = position.state->LegalActions();
        require(fits(position.numbers.size()));
        Word previous = CWM_STAY, *next = listed;
        for (Word number : position.numbers) plain &= previous < number, *next++ = previous = number;
    }
    if (!plain) list_sorted(context, position, player, listed);
}

void describe(Context &context, Position &position, Word *answer, Word flags) {
    const State &state = *position.state;
    position.numbers.clear(), position.codes.clear();
    context.trail[CWM_FUNCTION] = CWM_IS_TERMINAL;
    bool over = state.IsTerminal();
    if (over || flags & CWM_AUDIT) {
        context.trail[CWM_FUNCTION] = CWM_RETURNS;
        std::vector<double> payoffs = state.Returns();
        require(int(payoffs.size()) == state.NumPlayers());
        std::memcpy(answer + CWM_PAYOFFS, payoffs.data(), payoffs.size() * sizeof(double));
    }
    int player = CWM_OVER;
    if (!over) {
        context.trail[CWM_FUNCTION] = CWM_GET_CURRENT_PLAYER;
        player = state.CurrentPlayer();
        require(CWM_CHANCE <= player && player < state.NumPlayers());
        context.trail[CWM_FUNCTION] = CWM_LEGAL_ACTIONS;
        list_actions(context, position, player, answer + CWM_ACTIONS);
    }
    answer[CWM_MOVER] = player, answer[CWM_COUNT] = position.numbers.size(), answer[CWM_VIEW_COUNT] = 0;
}

// SplitMix64's output function, as in cwm/contract/native.py.
uint64_t mix(uint64_t word) {
    word += 0x9E3779B97F4A7C15;
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
    word = (word ^ word >> 27) * 0x94D049BB133111EB;
    return word ^ word >> 31;
}

// Two cells that hash what OpenSpielRules.key gives.
void write_key(const Context &context, const State &state, Word *cells) {
    uint64_t first = 1, second = 2;
    auto add = [&](uint64_t word) { first = mix(first ^ word), second = mix(~second ^ word); };
    context.trail[CWM_FUNCTION] = CWM_OBSERVATION;
    if (context.printed_in_full) {
        add(state.CurrentPlayer());
        for (double payoff : state.Returns()) add(std::hash<double>()(payoff));
        for (char letter : state.ToString()) add(letter);
    } else {
        for (const auto &turn : state.FullHistory()) add(turn.action);
    }
    cells[0] = first, cells[1] = second;
}

void advance(Context &context, Word *source, Word action, Word *target, Word *answer, Word flags) {
    Call call(context);
    Position &from = source == context.latest_row ? *context.latest : context.positions.at(source);
    Position &to = source == target ? from : context.positions[target];
    context.latest_row = target, context.latest = &to;
    const std::vector<Word> &codes = from.codes.empty() ? from.numbers : from.codes;
    size_t index = 0;  // counting is quicker than a search, whose branches cannot be predicted
    for (Word code : codes) index += code < action;
    // OpenSpiel may accept an illegal action, or crash the process.
    require(!from.spoiled && (action == CWM_STAY || (index < codes.size() && codes[index] == action)));
    if (source != target) to.state = from.state->Clone(), to.depth = from.depth;
    to.spoiled = true;
    if (action != CWM_STAY) to.state->ApplyAction(from.numbers[index]);
    if (flags & CWM_KEYED) write_key(context, *to.state, target + CWM_CELLS);
    describe(context, to, answer, flags);
    to.spoiled = false, to.depth = to.state->FullHistory().size();
    target[CWM_HELD] = target[CWM_PLAYER] = 0, target[CWM_LENGTH] = flags & CWM_KEYED ? 2 : 0;
}

}  // namespace

extern "C" {

Word cwm_step(Context *context, Word *source, Word action, Word *target, Word *answer, Word flags) {
    if (!source[CWM_HELD] && !(flags & CWM_VIEWS)) {
        try {
            advance(*context, source, action, target, answer, flags);
            return CWM_OK;
        } catch (...) {
        }
    }
    return context->fallback(0, source, action, target, answer, flags);
}

// A context for the game, or null if it does not load.
Context *cwm_open(const char *spec, Step fallback, Spell spell, Word *trail, Word side, Word printed_in_full) try {
    auto first = open_spiel::LoadGame(spec)->NewInitialState();
    return new Context{std::move(first), fallback, spell, trail, side, bool(printed_in_full)};
} catch (...) {
    return nullptr;
}

void cwm_close(Context *context) { delete context; }

// Put the state after these actions in a row. It fails unless they are legal and lead to one that is printed so.
Word cwm_put(Context *context, Word *row, const Word *history, Word depth, const char *printed) try {
    Call call(*context);
    auto state = context->first->Clone();
    for (Word index = 0; index < depth; index++) {
        std::vector<Word> legal = state->LegalActions();
        require(std::count(legal.begin(), legal.end(), history[index]));
        state->ApplyAction(history[index]);
    }
    require(state->ToString() == printed);
    context->positions[row] = {std::move(state), {}, {}, false, size_t(depth)};
    row[CWM_HELD] = row[CWM_PLAYER] = row[CWM_LENGTH] = 0;
    return CWM_OK;
} catch (...) {
    return CWM_FAULT;
}

// The length of the history of a row's state, and then its actions. Null if the row has no state.
const Word *cwm_history(Context *context, Word *row) try {
    const Position &position = context->positions.at(row);
    require(position.state != nullptr);
    context->history = position.state->History();
    context->history.insert(context->history.begin(), position.depth);
    return context->history.data();
} catch (...) {
    return nullptr;
}

// Free the states of the rows in these bytes.
void cwm_release(Context *context, Word *start, Word size) {
    context->latest_row = nullptr;
    Word *stop = start + size / sizeof(Word);
    std::erase_if(context->positions, [&](auto &entry) { return start <= entry.first && entry.first < stop; });
}
}
