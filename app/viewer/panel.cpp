#include "panel.h"

#define GLFW_INCLUDE_NONE
#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <imgui/backends/imgui_impl_glfw.h>
#include <imgui/backends/imgui_impl_opengl3.h>
#include <imgui/imgui.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <string>

namespace {

struct area {
    ImVec2 min, max;
};

bool contains(const area &box, double x, double y) {
    return x >= box.min.x && x < box.max.x && y >= box.min.y && y < box.max.y;
}

} // namespace

struct panel {
    GLFWwindow *window;
    bool es;
    float scale; // that the font and the style were made for
    panel_place place;
    area side, timeline; // in the last frame
    bool popup;
};

namespace {

// Lengths are in heights of the font, so that they follow the screen's density.
float em(float count) {
    return count * ImGui::GetFontSize();
}

template <typename Function> Function gl(const char *name) {
    return reinterpret_cast<Function>(glfwGetProcAddress(name));
}

// ImGui's renderer is built for desktop OpenGL. On ES it draws well enough, but also asks about
// state that ES lacks, and silt would take those errors for its own.
void ignore_es_errors(const panel *ui, void (*work)()) {
    bool debugging = ui->es && gl<PFNGLISENABLEDPROC>("glIsEnabled")(GL_DEBUG_OUTPUT);
    if (debugging) {
        gl<PFNGLDISABLEPROC>("glDisable")(GL_DEBUG_OUTPUT);
    }
    work();
    if (debugging) {
        gl<PFNGLENABLEPROC>("glEnable")(GL_DEBUG_OUTPUT);
    }
    for (int left = 8; ui->es && left > 0 && gl<PFNGLGETERRORPROC>("glGetError")(); left--) {
    }
}

ImVec4 color(unsigned rgb, float alpha = 1) {
    return {float(rgb >> 16) / 255, float(rgb >> 8 & 255) / 255, float(rgb & 255) / 255, alpha};
}

void set_style(float scale) {
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowRounding = 7;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
    style.WindowBorderSize = 0;
    style.WindowPadding = {10, 10};
    style.ItemSpacing = {6, 5};
    style.ScrollbarSize = 9;
    style.GrabMinSize = 7;
    style.ScaleAllSizes(scale);
    ImVec4 *colors = style.Colors;
    colors[ImGuiCol_Text] = color(0xe9e7e2);
    colors[ImGuiCol_TextDisabled] = color(0x9a9fab);
    colors[ImGuiCol_WindowBg] = color(0x191b22, 0.92F);
    colors[ImGuiCol_PopupBg] = color(0x22252e);
    colors[ImGuiCol_ScrollbarBg] = color(0, 0);
    colors[ImGuiCol_FrameBg] = color(0x2a2e39);
    colors[ImGuiCol_Button] = colors[ImGuiCol_Header] = color(0x363b49);
    colors[ImGuiCol_FrameBgHovered] = colors[ImGuiCol_FrameBgActive] = color(0x3a4050);
    colors[ImGuiCol_ButtonHovered] = colors[ImGuiCol_HeaderHovered] = color(0x4a5163);
    colors[ImGuiCol_ButtonActive] = colors[ImGuiCol_HeaderActive] = color(0x8a6a35);
    colors[ImGuiCol_SliderGrab] = color(0xd9a354, 0.65F);
    colors[ImGuiCol_SliderGrabActive] = colors[ImGuiCol_CheckMark] = color(0xedc27a);
}

// Where the framebuffer has more pixels than the window has units, only the font needs to know.
void follow_density(panel *ui) {
    float scale = 1;
    int units = 0;
    int pixels = 0;
    glfwGetWindowContentScale(ui->window, &scale, nullptr);
    glfwGetWindowSize(ui->window, &units, nullptr);
    glfwGetFramebufferSize(ui->window, &pixels, nullptr);
    scale = std::max(1.0F, std::round(scale)); // the font is a bitmap, and crisp only at multiples
    if (scale == ui->scale) {
        return;
    }
    ImGuiIO &io = ImGui::GetIO();
    io.FontGlobalScale = units > 0 && pixels > 0 ? float(units) / float(pixels) : 1;
    set_style(scale * io.FontGlobalScale);
    ImFontConfig font;
    font.SizePixels = 13 * scale;
    font.OversampleH = 1;
    font.PixelSnapH = true;
    io.Fonts->Clear();
    io.Fonts->AddFontDefault(&font);
    ignore_es_errors(ui, [] {
        ImGui_ImplOpenGL3_DestroyDeviceObjects();
        ImGui_ImplOpenGL3_CreateDeviceObjects();
    });
    ui->scale = scale;
}

void tooltip(const char *help) {
    if (help && ImGui::IsItemHovered() && !ImGui::IsItemActive()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(em(24));
        ImGui::TextUnformatted(help);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

void begin_row(const char *label, const char *help) {
    ImGui::PushID(label);
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label);
    tooltip(help);
    ImGui::SameLine(std::max(em(10.5F), ImGui::CalcTextSize(label).x + em(1.5F)));
    ImGui::SetNextItemWidth(-1);
}

bool end_row(bool changed, const char *help) {
    tooltip(help);
    ImGui::PopID();
    return changed;
}

} // namespace

panel *panel_create(GLFWwindow *window) {
    panel *ui = new (std::nothrow) panel{};
    if (!ui) {
        return nullptr;
    }
    ui->window = window;
    ui->es = glfwGetWindowAttrib(window, GLFW_CLIENT_API) == GLFW_OPENGL_ES_API;
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ignore_es_errors(ui, [] {
        bool es =
            glfwGetWindowAttrib(glfwGetCurrentContext(), GLFW_CLIENT_API) == GLFW_OPENGL_ES_API;
        ImGui_ImplOpenGL3_Init(es ? "#version 300 es" : "#version 330 core");
    });
    if (!ImGui::GetIO().BackendRendererUserData) {
        ImGui::DestroyContext();
        delete ui;
        return nullptr;
    }
    ImGui_ImplGlfw_InitForOpenGL(window, true);
    return ui;
}

void panel_destroy(panel *ui) {
    if (ui) {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplGlfw_Shutdown();
        ImGui::DestroyContext();
        delete ui;
    }
}

// ImGui's own answer is as old as the last frame, in which the cursor may have been elsewhere.
bool panel_has_mouse(const panel *ui, double x, double y) {
    return ui->popup || contains(ui->side, x, y) || contains(ui->timeline, x, y);
}

bool panel_has_keys(const panel *) {
    return ImGui::GetIO().WantTextInput;
}

void panel_begin_frame(panel *ui) {
    follow_density(ui);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    ui->side = ui->timeline = {};
}

void panel_end_frame(panel *ui, bool clear) {
    ui->popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    ImGui::Render();
    gl<PFNGLBINDFRAMEBUFFERPROC>("glBindFramebuffer")(GL_FRAMEBUFFER, 0);
    if (clear) {
        gl<PFNGLCLEARCOLORPROC>("glClearColor")(0.05F, 0.055F, 0.075F, 1);
        gl<PFNGLCLEARPROC>("glClear")(GL_COLOR_BUFFER_BIT);
    }
    ignore_es_errors(ui, [] { ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()); });
}

void panel_begin(panel *ui, panel_place place) {
    static const char *const names[] = {"side", "timeline", "legends", "messages", "help"};
    static const ImVec2 anchors[] = {{0, 0}, {1, 1}, {1, 0}, {1, 1}, {0.5F, 0.5F}};
    ImVec2 anchor = anchors[place];
    float margin = em(0.7F);
    ImVec2 room = ImGui::GetIO().DisplaySize;
    room = {std::max(room.x - 2 * margin, 1.0F), std::max(room.y - 2 * margin, 1.0F)};
    if (place == PANEL_MESSAGES && ui->timeline.max.y > 0) {
        room.y = ui->timeline.min.y - 2 * margin;
    }
    float left = place == PANEL_HELP && room.x > em(54) ? ui->side.max.x : 0;
    ImGui::SetNextWindowPos(
        {margin + left + anchor.x * (room.x - left), margin + anchor.y * room.y}, ImGuiCond_Always,
        anchor);
    ImGuiWindowFlags flags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                             ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNav;
    if (place == PANEL_SIDE) {
        ImGui::SetNextWindowSizeConstraints({em(22), 0}, {em(22), room.y});
        flags |= ImGuiWindowFlags_NoBringToFrontOnFocus;
    } else if (place == PANEL_TIMELINE) {
        float width = std::max(room.x - ui->side.max.x, em(8));
        ImGui::SetNextWindowSizeConstraints({width, 0}, {width, room.y});
        flags |= ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoFocusOnAppearing;
    } else {
        flags |= ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoScrollbar |
                 ImGuiWindowFlags_NoFocusOnAppearing;
    }
    ui->place = place;
    ImGui::Begin(names[place], nullptr, flags);
    float free = room.x - ui->side.max.x - em(1.5F);
    ImGui::PushTextWrapPos(place == PANEL_SIDE       ? 0
                           : place == PANEL_MESSAGES ? std::clamp(free, em(12), em(50))
                                                     : -1);
}

void panel_end(panel *ui) {
    if (ui->place <= PANEL_TIMELINE) {
        ImVec2 at = ImGui::GetWindowPos();
        (ui->place == PANEL_SIDE ? ui->side : ui->timeline) = {
            at, {at.x + ImGui::GetWindowWidth(), at.y + ImGui::GetWindowHeight()}};
    }
    ImGui::PopTextWrapPos();
    ImGui::End();
}

bool panel_section(const char *title, size_t id, bool open) {
    ImGui::PushID(int(id));
    ImGuiTreeNodeFlags flags = ImGuiTreeNodeFlags_CollapsingHeader;
    open = ImGui::TreeNodeEx("section", open ? flags | ImGuiTreeNodeFlags_DefaultOpen : flags, "%s",
                             title);
    if (!open) {
        ImGui::PopID();
    }
    return open;
}

void panel_end_section(void) {
    ImGui::PopID();
}

void panel_text(panel_tone tone, const char *format, ...) {
    const ImVec4 *colors = ImGui::GetStyle().Colors;
    const ImVec4 tones[] = {colors[ImGuiCol_Text], colors[ImGuiCol_TextDisabled], color(0xff8a7a)};
    va_list arguments;
    va_start(arguments, format);
    ImGui::TextColoredV(tones[tone], format, arguments);
    va_end(arguments);
}

void panel_pair(const char *label, const char *format, ...) {
    ImGui::TextDisabled("%s", label);
    ImGui::SameLine(std::max(em(10.5F), ImGui::CalcTextSize(label).x + em(1.5F)));
    va_list arguments;
    va_start(arguments, format);
    ImGui::TextV(format, arguments);
    va_end(arguments);
}

bool panel_button(const char *label, int column, const char *help) {
    if (column > 0) {
        ImGui::SameLine();
    }
    float gaps = float(2 - column) * ImGui::GetStyle().ItemSpacing.x;
    bool pressed =
        ImGui::Button(label, {(ImGui::GetContentRegionAvail().x - gaps) / float(3 - column), 0});
    tooltip(help);
    return pressed;
}

bool panel_flag(const char *label, bool *value, const char *help) {
    begin_row(label, help);
    return end_row(ImGui::Checkbox("##flag", value), help);
}

bool panel_choice(const char *label, size_t *index, const char *const *words, size_t count,
                  const char *help) {
    int chosen = int(*index);
    begin_row(label, help);
    bool changed = ImGui::Combo("##choice", &chosen, words, int(count), 16);
    *index = size_t(chosen);
    return end_row(changed, help);
}

// A range of many decades is logarithmic, unless it is in stops already. A typed number may go past
// the slider's ends, to the parameter's own.
bool panel_numbers(const silt_param *row, double *values, int count) {
    bool whole = row->type == SILT_INT;
    double min = std::max(row->min, -1e9);
    double max = std::min(row->max, 1e9);
    std::string format = whole ? "%.0f " : "%.4g ";
    for (const char *c = row->unit && count == 1 ? row->unit : ""; *c; c++) {
        format.append(*c == '%' ? 2 : 1, *c);
    }
    char help[1024];
    snprintf(help, sizeof help, "%s\n\nFrom %g to %g%s%s. Ctrl + click to type.",
             row->help ? row->help : row->name, row->min, row->max, row->unit ? " " : "",
             row->unit ? row->unit : "");
    bool wide = max - min > (whole ? 64 : 4) || (min > 0 && max > 100 * min);
    wide &= !row->unit || std::string(row->unit) != "stops";
    begin_row(row->name, help);
    bool changed =
        ImGui::SliderScalarN("##numbers", ImGuiDataType_Double, values, count, &min, &max,
                             format.c_str(), wide ? ImGuiSliderFlags_Logarithmic : 0);
    for (int i = 0; changed && i < count; i++) {
        values[i] = std::clamp(whole ? std::round(values[i]) : values[i], row->min, row->max);
    }
    return end_row(changed, help);
}

bool panel_timeline(uint32_t *frame, uint32_t first, uint32_t reached, uint32_t last,
                    const char *label, const char *help) {
    ImVec2 at = ImGui::GetCursorScreenPos();
    float room = ImGui::GetContentRegionAvail().x;
    bool labelled = room > em(20);
    float width = std::max(room - (labelled ? em(8.5F) : 0), 1.0F);
    ImGui::InvisibleButton("##timeline", {width, em(1)});
    bool held = ImGui::IsItemActive();
    tooltip(help);
    if (held) {
        double share = std::clamp((ImGui::GetIO().MousePos.x - at.x) / width, 0.0F, 1.0F);
        *frame = uint32_t(std::llround(share * last));
    }
    auto x_of = [&](uint32_t k) { return at.x + width * float(k) / float(std::max(last, 1U)); };
    float y = at.y + em(0.5F);
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddLine({at.x, y}, {at.x + width, y}, ImGui::GetColorU32(ImGuiCol_Button), em(0.3F));
    list->AddLine({x_of(first), y}, {x_of(reached), y}, ImGui::GetColorU32(ImGuiCol_SliderGrab),
                  em(0.3F));
    list->AddCircleFilled({x_of(*frame), y + 0.5F}, em(0.45F),
                          ImGui::GetColorU32(held ? ImGuiCol_SliderGrabActive : ImGuiCol_Text));
    if (labelled) {
        list->AddText({at.x + room - ImGui::CalcTextSize(label).x, at.y},
                      ImGui::GetColorU32(ImGuiCol_Text), label);
    }
    return held;
}

void panel_legend(const char *title, const silt_gradient *colors, const float range[2]) {
    ImGui::TextUnformatted(title);
    ImVec2 at = ImGui::GetCursorScreenPos();
    ImVec2 size = {em(13), em(0.8F)};
    uint32_t bands = std::max(colors->count, 2U) - 1;
    for (uint32_t band = 0; band < bands; band++) {
        const float *a = colors->colors[band];
        const float *b = colors->colors[colors->count > 1 ? band + 1 : band];
        ImU32 left = ImColor(a[0], a[1], a[2]);
        ImU32 right = ImColor(b[0], b[1], b[2]);
        float width = size.x / float(bands);
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
            {at.x + width * float(band), at.y}, {at.x + width * float(band + 1), at.y + size.y},
            left, right, right, left);
    }
    ImGui::Dummy(size);
    char high[32];
    snprintf(high, sizeof high, "%.4g", double(range[1]));
    ImGui::TextDisabled("%.4g", double(range[0]));
    ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + size.x - ImGui::CalcTextSize(high).x);
    ImGui::TextDisabled("%s", high);
}

// Light on dark, so that it shows over any picture.
void panel_ring(float radius, bool active) {
    const ImGuiIO &io = ImGui::GetIO();
    if (ImGui::IsMousePosValid() && (active || !io.WantCaptureMouse)) {
        ImDrawList *list = ImGui::GetBackgroundDrawList();
        radius *= io.DisplaySize.y;
        list->AddCircle(io.MousePos, radius, IM_COL32(0, 0, 0, active ? 90 : 30), 64, em(0.3F));
        list->AddCircle(io.MousePos, radius, IM_COL32(255, 244, 220, active ? 220 : 60), 64,
                        em(0.1F));
    }
}
