#include "bindings.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/stop.hpp"

namespace terracast::python {
namespace {

void bind_errors(nb::module_& module) {
  const auto type = nb::steal(PyErr_NewExceptionWithDoc(
      "terracast.InputError", "The options or the data are at fault; the message names the cause.", PyExc_ValueError,
      nullptr));
  module.attr("InputError") = type;
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* input_error) {
        try {
          std::rethrow_exception(thrown);
        } catch (const InputError& error) {
          PyErr_SetObject(static_cast<PyObject*>(input_error), to_str(error.what()).ptr());
        }
      },
      type.ptr());
}

void bind_stop(nb::module_& module) {
  nb::class_<std::stop_source>(module, "Stop")
      .def(nb::init())
      .def("request", [](std::stop_source& source) { source.request_stop(); })
      .def("watch", [](const std::stop_source& source, const nb::callable& work) {
        const StopScope scope(source.get_token());
        return work();
      });
}

}  // namespace
}  // namespace terracast::python

NB_MODULE(_core, module) {  // NOLINT(*-unnecessary-value-param, *-use-anonymous-namespace): the macro's own
  using namespace terracast::python;
  bind_errors(module);
  bind_stop(module);
  bind_commands(module);
  bind_parts(module);
  bind_tables(module);
}
