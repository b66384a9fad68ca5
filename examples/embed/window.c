// silt inside a GL 3.3 program. The program draws a sky and a paddle of its own, silt lays water
// over them, and the program marks where drops strike. The mouse moves the paddle.
// Usage: window [FRAMES]
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <silt/silt.h>
#include <stdlib.h>

// The world is 1.6 m by 0.9 m, and fills the window.
static const char vertex_source[] =
    "#version 330 core\n"
    "uniform vec4 box;\n"
    "out float height;\n"
    "void main() {\n"
    "    vec2 at = box.xy + box.zw * (2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0);\n"
    "    height = at.y;\n"
    "    gl_Position = vec4(at / vec2(0.8, 0.45) - 1.0, 0.0, 1.0);\n"
    "}\n";
static const char fragment_source[] =
    "#version 330 core\n"
    "uniform vec3 color;\n"
    "in float height;\n"
    "out vec4 pixel;\n"
    "void main() { pixel = vec4(color * (1.0 - 0.5 * height), 1.0); }\n";

static GLuint make_program(void) {
    const char *const sources[] = {vertex_source, fragment_source};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    return program;
}

static void draw_box(GLuint program, const float middle[2], float half_width, float half_height,
                     const float color[3]) {
    glUniform4f(glGetUniformLocation(program, "box"), middle[0], middle[1], half_width,
                half_height);
    glUniform3fv(glGetUniformLocation(program, "color"), 1, color);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

typedef struct game {
    silt_world *world;
    silt_group *water;
    silt_collider *paddle;
    silt_snapshot *news; // on its way from the GPU
    silt_error error;
} game;

static bool set_up(game *g, silt_registry *solvers, silt_device *device) {
    silt_world_desc pool = silt_world_defaults();
    pool.dimensions = 2;
    memcpy(pool.max, (float[]){1.6F, 0.9F}, 2 * sizeof(float));
    silt_collider_desc paddle = silt_collider_defaults();
    paddle.shape = SILT_SHAPE_BOX;
    memcpy(paddle.extent, (float[]){0.3F, 0.04F}, 2 * sizeof(float));
    paddle.motion = (silt_motion){.position = {0.8F, 0.4F}};
    paddle.visible = false; // this program draws it
    silt_emitter_desc tap = silt_emitter_defaults();
    tap.shape = SILT_EMIT_CONE;
    tap.motion = (silt_motion){.position = {0.75F, 0.85F}};
    tap.direction[1] = -1;
    tap.radius = 0.03F;
    tap.speed[0] = tap.speed[1] = 2;
    tap.rate = 250;
    tap.lifetime[0] = tap.lifetime[1] = 4;
    silt_style style = silt_style_defaults();
    style.draw = SILT_DRAW_SURFACE;
    memcpy(style.color, (float[]){0.15F, 0.45F, 0.8F}, sizeof style.color);

    const silt_solver *sph = silt_registry_find(solvers, "sph", &g->error);
    g->world = sph ? silt_world_create(device, &pool, &g->error) : NULL;
    g->paddle = g->world ? silt_collider_add(g->world, &paddle, &g->error) : NULL;
    g->water = g->paddle ? silt_group_create(g->world, "water", sph, &g->error) : NULL;
    return g->water && silt_emitter_add(g->water, &tap, &g->error) &&
           silt_group_set_style(g->water, &style, &g->error) &&
           silt_group_watch_hits(g->water, 0.5F, &g->error);
}

// Drawing comes before stepping, and news is read a frame late, so neither waits for work just
// begun.
static bool play_frame(game *g, GLFWwindow *window, GLuint program) {
    silt_view view = silt_view_defaults();
    glfwGetFramebufferSize(window, &view.width, &view.height);
    view.overlay = true;
    view.fit = false;
    view.span = 0.9F;
    memcpy(view.target, (float[]){0.8F, 0.45F}, 2 * sizeof(float));
    glViewport(0, 0, view.width, view.height);
    draw_box(program, view.target, 0.8F, 0.45F, (float[]){0.95F, 0.85F, 0.7F});
    draw_box(program, silt_collider_get_state(g->paddle)->position, 0.15F, 0.02F,
             (float[]){0.5F, 0.25F, 0.1F});
    if (view.height > 0 && !silt_world_draw(g->world, &view, 0, &g->error)) {
        return false;
    }
    if (g->news && !silt_snapshot_finish(g->news, &g->error)) {
        return false;
    }
    const silt_hit *hit = NULL;
    for (size_t i = 0; g->news && (hit = silt_snapshot_hit(g->news, i)); i++) {
        draw_box(program, hit->position, 0.004F * hit->speed, 0.004F, (float[]){1, 0.2F, 0.1F});
    }
    silt_snapshot_destroy(g->news);
    g->news = NULL;

    double x = 0;
    double y = 0;
    glfwGetCursorPos(window, &x, &y);
    glfwGetWindowSize(window, &view.width, &view.height);
    const float goal[3] = {(float)(1.6 * x / view.width), (float)(0.9 - 0.9 * y / view.height)};
    const float *now = silt_collider_get_state(g->paddle)->position;
    const float next[3] = {now[0] + 0.1F * (goal[0] - now[0]), now[1] + 0.1F * (goal[1] - now[1])};
    bool held = glfwGetWindowAttrib(window, GLFW_HOVERED);
    return (!held || silt_collider_move(g->paddle, next, (float[3]){0}, &g->error)) &&
           silt_world_step(g->world, 1.0 / 60, &g->error) &&
           (g->news = silt_snapshot_begin(g->water, "hits", &g->error));
}

int main(int count, char **arguments) {
    long frames = count > 1 ? strtol(arguments[1], NULL, 10) : -1;
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(960, 540, "silt, embedded", NULL, NULL);
    if (!window) {
        fputs("cannot open an OpenGL 3.3 window\n", stderr);
        return 1;
    }
    glfwSetWindowAspectRatio(window, 16, 9);
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);

    // These are bound once. silt leaves them so.
    GLuint program = make_program();
    GLuint vertices = 0;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glUseProgram(program);

    game g = {0};
    silt_device_desc borrowed = silt_device_defaults();
    borrowed.loader = glfwGetProcAddress;
    silt_registry *solvers = silt_registry_create(NULL, 0, &g.error);
    silt_device *device = solvers ? silt_device_create(&borrowed, &g.error) : NULL;
    bool fine = device && set_up(&g, solvers, device);
    for (; fine && frames != 0 && !glfwWindowShouldClose(window); frames--) {
        fine = play_frame(&g, window, program);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    fprintf(stderr, "%s\n", fine ? "done" : g.error.message);
    silt_snapshot_destroy(g.news);
    silt_world_destroy(g.world);
    silt_device_destroy(device);
    silt_registry_destroy(solvers);
    glfwTerminate();
    return fine ? 0 : 1;
}
