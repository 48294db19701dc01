#include "studio/live/automation.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "core/output_file.h"
#include "dialect/load.h"
#include "expression/key_edits.h"
#include "studio/control/osc_input.h"
#include "studio/live/write_back.h"
#include "studio/timeline/parameter_keys.h"

namespace kiln {
namespace {

using namespace std::string_literals;

struct Desk {
    explicit Desk(std::string_view animation = "") {
        adjustments.rebase({{{.name = "a", .value = Numbers{0.5}, .range = Range{0, 1}}}}, false);
        if (!animation.empty()) adjustments.setFromText("a", animation);
        adjustments.forgetSteps();
    }

    const Parameter& parameter() const { return adjustments.parameters().front(); }
    std::string text() const { return describeValue(parameter()); }

    Adjustments adjustments;
    Transport transport{.isPlaying = false};
    Automation automation{adjustments, transport};
};

TEST(Automation, KeysTakeTheSlidersPlaceAndGiveItBack) {
    Desk desk("a + @bass");
    desk.automation.toggleKey("a");
    desk.transport.seek(2);
    desk.automation.move("a", {0.9});
    EXPECT_EQ(desk.text(), "keys(0: 0.5, 2: 0.9) + @bass");
    desk.transport.seek(0);
    desk.automation.toggleKey("a");
    desk.transport.seek(2);
    desk.automation.toggleKey("a");
    EXPECT_EQ(desk.text(), "a + @bass");
    EXPECT_EQ(formatValue(desk.parameter()), "0.9");
}

TEST(Automation, WhilePlayingASliderOverridesKeysUntilAPause) {
    Desk desk("keys(0: 0, 4: 1)");
    desk.transport.isPlaying = true;
    desk.automation.move("a", {0.25});
    EXPECT_EQ(describeValue(desk.automation.parameters().front()), "0.25");
    desk.transport.isPlaying = false;
    desk.automation.followClock();
    EXPECT_EQ(describeValue(desk.automation.parameters().front()), "keys(0: 0, 4: 1)");
}

TEST(Automation, ARecordingReplacesOnlyItsOwnStretchAndIsOneStepToUndo) {
    Desk desk("keys(0: 0, 8: 1)");
    desk.automation.startRecording();
    desk.transport.run(2);
    desk.automation.move("a", {0.9});
    desk.automation.tap();
    desk.transport.run(2);
    desk.automation.followClock();
    desk.automation.stopRecording();
    for (const auto& [time, value] : {std::pair(1.0, 0.125), {2, 0.9}, {3.99, 0.9}, {6, 0.75}})
        EXPECT_NEAR(sliderAt(desk.parameter(), time)->front(), value, 1e-4) << time;
    EXPECT_THAT(desk.adjustments.taps(), testing::ElementsAre(2));
    const std::string recorded = desk.text();
    EXPECT_TRUE(desk.adjustments.undo());
    EXPECT_EQ(desk.text(), "keys(0: 0, 8: 1)");
    EXPECT_TRUE(desk.adjustments.taps().empty());
    EXPECT_FALSE(desk.adjustments.undo());
    EXPECT_TRUE(desk.adjustments.redo());
    EXPECT_EQ(desk.text(), recorded);
}

// Each move comes from 0 to 63 ms after the last.
RC_GTEST_PROP(Automation, ARecordingIsWithinAFrameOfWhatWasPlayed,
              (const std::vector<std::pair<uint8_t, uint8_t>>& moves)) {
    constexpr double frame = 1.0 / 60;
    Desk desk;
    std::vector<std::pair<double, double>> played = {{-1, 0.5}};
    desk.automation.startRecording();
    for (const auto& [wait, amount] : moves) {
        desk.transport.run(wait % 64 / 1000.0);
        desk.automation.move("a", {amount / 255.0});
        played.emplace_back(desk.transport.time, amount / 255.0);
    }
    desk.automation.stopRecording();
    // As it would be saved and loaded.
    const Desk loaded(desk.text());
    for (int step = 0; step < (desk.transport.time + 0.1) * 240; ++step) {
        const double time = step / 240.0;
        Range near = {1, 0};
        for (size_t i = 0; i < played.size(); ++i) {
            if (played[i].first > time + frame || (i + 1 < played.size() && played[i + 1].first < time - frame))
                continue;
            near = {std::min(near.min, played[i].second), std::max(near.max, played[i].second)};
        }
        const double value = sliderAt(loaded.parameter(), time)->front();
        RC_ASSERT(value >= near.min - 0.002);
        RC_ASSERT(value <= near.max + 0.002);
    }
}

class WriteBack : public testing::Test {
protected:
    void open(const std::string& head) {
        writeFile(file, head + body);
        program = loadProgram(file, {});
        adjustments.rebase({program.parameters, program.cues.taps}, true);
    }

    std::string saved() {
        writeDefaults(adjustments, program.stages);
        const std::string bytes = readFile(file, maxSourceBytes);
        return bytes.substr(0, bytes.find(body));
    }

    const std::string body = "uniform float a, b;\r\nvoid main() { gl_FragColor = vec4(a, b, 0, 1); }";
    ScratchFolder folder;
    std::filesystem::path file = folder.path() / "a.frag";
    Program program;
    Adjustments adjustments;
};

TEST_F(WriteBack, TouchesOnlyTheExpression) {
    open("\xEF\xBB\xBF\t//  @animate a=keys(0: 1,\r\n//  2: 3)  // é\r\n// @param b 1\r\n// last\r\n");
    adjustments.setFromText("a", "keys(0: 1, 2: 4 ease)");
    adjustments.setFromText("b", "b+a");
    EXPECT_EQ(saved(),
              "\xEF\xBB\xBF\t//  @animate a=keys(0: 1, 2: 4 ease)  // é\r\n// @param b 1\r\n// @animate b = b + "
              "a\r\n// last\r\n");
}

TEST_F(WriteBack, RemovesAnAnimationAndReplacesTaps) {
    open("// @param a 1\r\n// @animate a = @time\r\n// @taps 1 2\r\n");
    adjustments.setFromText("a", "3");
    adjustments.setTaps({0.5});
    EXPECT_EQ(saved(), "// @param a 3\r\n// @taps 0.5\r\n");
}

TEST_F(WriteBack, WrapsLongKeysSoThatTheyLoadAgain) {
    open("// @param a 1\r\n");
    std::vector<Key> keys;
    while (keys.size() < 200)
        keys.push_back({static_cast<double>(keys.size()), 0.25, {Easing::Kind::Bezier, {0, 1, 1, 0}}});
    adjustments.setFromText("a", format(keysExpression(keys)));
    const std::string head = saved();
    EXPECT_GT(std::ranges::count(head, '\n'), 40);
    program = loadProgram(file, {});
    EXPECT_EQ(keysOf(*findNamed(program.parameters, "a")), keys);
}

TEST_F(WriteBack, AnEditBetweenASaveAndItsReloadIsKept) {
    open("// @param a 1\r\n");
    adjustments.setFromText("a", "2 * @time");
    saved();
    adjustments.noteSaved();
    adjustments.setFromText("a", "3 * @time");
    adjustments.rebase({loadProgram(file, {}).parameters}, true);
    EXPECT_EQ(describeValue(*findNamed(adjustments.parameters(), "a")), "3*@time");
}

TEST_F(WriteBack, LeavesALineThatWasEditedMeanwhile) {
    open("// @animate a = @time\r\n");
    adjustments.setFromText("a", "2 * @time");
    writeFile(file, "// @animate a = @time + oops\r\n" + body);
    EXPECT_THROW(saved(), Error);
    EXPECT_THAT(readFile(file, maxSourceBytes), testing::HasSubstr("oops"));
}

// The bytes follow the OSC 1.0 specification.
const std::string oscMessage = "/glow\0\0\0,fiT\0\0\0\0\x3D\xCC\xCC\xCD\0\0\0\7"s;
const std::string oscBundle = "#bundle\0\0\0\0\0\0\0\0\1\0\0\0\x18"s + oscMessage + "\0\0\0\x18"s + oscMessage;

TEST(Osc, ReadsTheMessagesOfABundle) {
    std::string packet = oscBundle;
    const std::vector<ControlMessage> messages = parseOscPacket(packet);
    ASSERT_EQ(messages.size(), 2);
    EXPECT_EQ(messages[1].address, "/glow");
    EXPECT_THAT(messages[1].values, testing::ElementsAre(0.1, 7, 1));
}

RC_GTEST_PROP(Osc, DamagedPacketsGiveNoMoreThanTheyHold,
              (const std::vector<std::pair<uint8_t, char>>& damage, uint8_t length)) {
    std::vector<char> packet(oscBundle.begin(),
                             oscBundle.begin() + static_cast<ptrdiff_t>(oscBundle.size() - length % 40));
    for (size_t i = 0; i < damage.size() && i < 3; ++i) packet[damage[i].first % packet.size()] = damage[i].second;
    for (const ControlMessage& message : parseOscPacket(packet)) {
        RC_ASSERT(message.address.empty() || message.address.starts_with('/'));
        RC_ASSERT(message.values.size() < packet.size());
    }
}

TEST(ControlQueue, AFloodIsBoundedWakesOnceAndKeepsTheLastValue) {
    int wakes = 0;
    ControlQueue queue([&] { ++wakes; });
    for (int i = 1; i <= 5000; ++i) queue.push({i % 2 == 0 ? "/a" : std::to_string(i), {1.0 * i}, 1.0 * i});
    std::vector<ControlMessage> messages = queue.take();
    EXPECT_EQ(messages.size(), ControlQueue::maxMessages);
    EXPECT_EQ(wakes, 1);
    std::erase_if(messages, [](const ControlMessage& message) { return message.address != "/a"; });
    EXPECT_EQ(messages.back().values.front(), 5000);
}

}  // namespace
}  // namespace kiln
