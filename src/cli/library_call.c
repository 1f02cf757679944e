/* The commands that librehearse can call. api/library/protocol.h describes the exchange. */
#include "api/coll/compare.h"
#include "api/load.h"
#include "api/platform.h"
#include "api/replay.h"
#include "api/run.h"
#include "api/sweep/sweep.h"
#include "api/tolerance.h"
#include "cli/commands.h"
#include "cli/library_caller.h"
#include "cli/terminal.h"
#include "report/plain.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    rh_caller_request request;
    rh_setup *holder; /* of the trace that was loaded; NULL if there is none */
    json_t *keys;     /* if not NULL, a command only describes its keys here */
    unsigned traits;  /* that those keys must have */
} library_call;

static void describe_keys(const rh_config *config, unsigned traits, json_t *described) {
    g_autoptr(GPtrArray) keys = rh_config_keys(config);
    for (guint i = 0; i < keys->len; i++) {
        const rh_key *key = keys->pdata[i];
        if ((key->traits & traits) != traits)
            continue;
        const char *sign = key->value_name != NULL ? strpbrk(key->value_name, ":=") : NULL;
        json_object_set_new(described, key->name,
                            json_pack("{ss ss? sb sb ss}", "help", key->help, "value", key->value_name,
                                      "repeats", (key->traits & RH_KEY_REPEATS) != 0, "output",
                                      (key->traits & RH_KEY_OUTPUT) != 0, "separator",
                                      sign != NULL && strchr(sign, '=') == NULL ? ":" : "="));
        if (key->other_name != NULL) {
            json_t *other = json_copy(json_object_get(described, key->name));
            json_object_set_new(other, "help", json_sprintf("Another name for %s", key->name));
            json_object_set_new(described, key->other_name, other);
        }
    }
}

/* An empty value stands for none. Returns the key; NULL on error. */
static const rh_key *give(rh_config *config, const char *name, const char *value, GError **error) {
    const rh_key *key = rh_config_find(config, name, error);
    if (key == NULL)
        return NULL;
    if (key->value_name == NULL && *value != '\0')
        (void)rh_refuse(error, ((rh_place){key->name, 0}), "the option takes no value");
    else
        rh_config_give(config, (rh_given_key){.key = key, .value = *value != '\0' ? value : NULL}, error);
    return *error == NULL ? key : NULL;
}

/* What SimGrid, a compiler or a plug-in has printed. For g_free. */
static char *read_messages(void) {
    g_autofree char *output = NULL;
    g_autofree char *messages = NULL;
    (void)fflush(stdout);
    g_file_get_contents("/proc/self/fd/1", &output, NULL, NULL);
    g_file_get_contents("/proc/self/fd/2", &messages, NULL, NULL);
    return g_strstrip(g_strconcat(output != NULL ? output : "", messages, NULL));
}

static void send_ending(const GError *error, const char *messages) {
    if (error != NULL) {
        g_autofree char *text = g_strconcat(messages, *messages != '\0' ? "\n" : "", error->message, NULL);
        rh_caller_send(REHEARSE_ERROR, 0, text);
    }
    rh_caller_send(RH_FRAME_END, error != NULL ? error->code : 0, "");
}

/* In a live run the streams are the program's, and the caller reads them itself. */
static void answer(void *context, const GError *error) {
    rh_setup *setup = context;
    rh_on_fatal_error(NULL, NULL);
    g_autofree char *messages = setup->settings.is_live ? g_strdup("") : read_messages();
    if (error == NULL && *messages != '\0')
        rh_note(setup->notes, RH_NOWHERE, "%s", messages);
    g_autoptr(GError) unwritten = NULL;
    rh_answer_write_json(setup, error, &unwritten);
    error = error != NULL ? error : unwritten;
    g_autofree char *json = rh_answer_json_text(setup, error);
    rh_caller_send(REHEARSE_JSON, json_number_value(json_object_get(setup->json, "simulated_time")), json);
    rh_caller_send(REHEARSE_SUMMARY, 0, setup->summary != NULL ? setup->summary : "");
    send_ending(error, messages);
}

/* Returns whether there is work to do. Either way, `end` comes next. */
static bool begin(const library_call *call, rh_setup *setup, GError **error) {
    if (call->keys != NULL) {
        describe_keys(&setup->config, call->traits, call->keys);
        return false;
    }
    rh_on_fatal_error(answer, setup);
    setup->scenario.progress = rh_caller_progress();
    setup->options.operands = call->request.operands;
    for (guint i = 0; call->holder != NULL && i < call->holder->config.given->len && *error == NULL; i++) {
        const rh_given_key *given = rh_config_given(&call->holder->config, i);
        give(&setup->config, given->key->name, given->value != NULL ? given->value : "", error);
    }
    for (const char *const *pair = call->request.options; pair[0] != NULL && *error == NULL; pair += 2)
        give(&setup->config, pair[0], pair[1], error);
    return *error == NULL && (call->holder == NULL || rh_take_loaded_trace(setup, call->holder, error));
}

static void end(const library_call *call, rh_setup *setup, const GError *error) {
    if (call->keys == NULL)
        answer(setup, error);
    /* In a fork, both this setup and the holder's would free the trace. */
    if (call->holder != NULL)
        _exit(0);
}

static void replay(const library_call *call, GError **error) {
    g_auto(rh_replay_request) request;
    rh_replay_request_init(&request);
    if (begin(call, &request.setup, error))
        rh_replay(&request, error);
    end(call, &request.setup, *error);
}

static void run(const library_call *call, GError **error) {
    rh_run_request request;
    rh_run_request_init(&request, rh_caller_tell);
    if (begin(call, &request.setup, error))
        rh_run(&request, error);
    end(call, &request.setup, *error);
    rh_run_request_clear(&request);
}

static void sweep(const library_call *call, GError **error) {
    g_auto(rh_sweep_request) request;
    rh_sweep_request_init(&request);
    request.tell = rh_caller_tell;
    if (begin(call, &request.setup, error))
        rh_run_sweep(&request, error);
    end(call, &request.setup, *error);
}

static void tolerance(const library_call *call, GError **error) {
    g_auto(rh_tolerance_request) request;
    rh_tolerance_request_init(&request);
    if (begin(call, &request.setup, error))
        rh_search_tolerances(&request, error);
    end(call, &request.setup, *error);
}

static void compare(const library_call *call, GError **error) {
    g_auto(rh_compare_request) request;
    rh_compare_request_init(&request);
    if (begin(call, &request.coll.setup, error))
        rh_compare_algorithms(&request, error);
    end(call, &request.coll.setup, *error);
}

static void platform(const library_call *call, GError **error) {
    g_auto(rh_describe_request) request;
    rh_describe_request_init(&request);
    if (begin(call, &request.setup, error))
        rh_describe_platform(&request, error);
    end(call, &request.setup, *error);
}

/* For rehearse_options_set. The summary is the key's own spelling. */
static void check(const library_call *call, GError **error) {
    g_auto(rh_replay_request) request;
    rh_replay_request_init(&request);
    if (begin(call, &request.setup, error) && request.setup.config.given->len > 0)
        request.setup.summary = g_strdup(rh_config_given(&request.setup.config, 0)->key->name);
    request.setup.options.json_path = NULL;
    end(call, &request.setup, *error);
}

static void serve(const int *files, rh_setup *holder);

static void load(const library_call *call, GError **error) {
    g_auto(rh_replay_request) request;
    rh_replay_request_init(&request);
    rh_setup *setup = &request.setup;
    g_auto(GStrv) paths = NULL;
    if (begin(call, setup, error))
        rh_load_trace(setup, &paths, error);
    setup->options.json_path = NULL;
    end(call, setup, *error);
    int files[RH_CALL_FILE_COUNT];
    if (setup->json != NULL && rh_caller_fork_for_calls(files))
        serve(files, setup);
}

static const struct {
    const char *name;
    void (*work)(const library_call *call, GError **error);
} COMMANDS[] = {{"replay", replay},   {"run", run},           {"sweep", sweep}, {"tolerance", tolerance},
                {"compare", compare}, {"platform", platform}, {"load", load}};

static void serve(const int *files, rh_setup *holder) {
    library_call call = {.holder = holder};
    g_autoptr(GError) error = NULL;
    if (rh_caller_connect(files, &call.request, &error)) {
        void (*work)(const library_call *, GError **) =
            g_str_equal(call.request.command, "check") ? check : NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
            work = g_str_equal(call.request.command, COMMANDS[i].name) ? COMMANDS[i].work : work;
        if (work != NULL) {
            work(&call, &error);
            return;
        }
        (void)rh_refuse(&error, RH_NOWHERE, "the library has no command '%.60s'", call.request.command);
    }
    send_ending(error, "");
}

static void add_facts_of_replay(GString *text) {
    g_auto(rh_replay_request) request;
    rh_replay_request_init(&request);
    g_autoptr(GPtrArray) keys = rh_config_keys(&request.setup.config);
    g_string_append(text, "const rh_library_key_facts rh_library_keys[] = {\n");
    for (guint i = 0; i < keys->len; i++) {
        const rh_key *key = keys->pdata[i];
        g_string_append_printf(text, "    {\"%s\", %d, %d},\n", key->name,
                               (key->traits & RH_KEY_REPEATS) != 0, (key->traits & RH_KEY_ANY_TEXT) != 0);
    }
    g_string_append(text, "    {0},\n};\n");
}

static bool print_keys(GError **error) {
    json_t *commands = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        library_call call = {.keys = json_object(),
                             .traits = COMMANDS[i].work == load ? RH_KEY_OF_READING : 0};
        COMMANDS[i].work(&call, error);
        json_object_set_new(commands, COMMANDS[i].name, call.keys);
    }
    g_autofree char *json = rh_json_dump(commands);
    g_autofree char *escaped = g_strescape(json, NULL);
    g_autoptr(GString) text = g_string_new("#include \"api/library/protocol.h\"\n\n");
    add_facts_of_replay(text);
    g_string_append_printf(text, "const char rh_library_keys_json[] = \"%s\";\n", escaped);
    return rh_print(stdout, "standard output", text->str, error);
}

int rh_command_library_call(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    if (argc == 2 && g_str_equal(argv[1], "keys")) {
        print_keys(&error);
    } else if (argc == 5 && g_str_equal(argv[1], "serve")) {
        int files[RH_CALL_FILE_COUNT] = {0};
        for (int i = 0; i < 3; i++)
            files[RH_CALL_WORDS + i] = (int)g_ascii_strtoll(argv[2 + i], NULL, 10);
        serve(files, NULL);
    } else {
        (void)rh_refuse(&error, ((rh_place){"rehearse", 0}), "%s is for librehearse alone",
                        RH_LIBRARY_COMMAND);
    }
    return error != NULL ? rh_print_error(error) : 0;
}
