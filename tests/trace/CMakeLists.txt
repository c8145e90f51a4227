find_package(nlohmann_json CONFIG REQUIRED)
orrery_test_folder(nlohmann_json::nlohmann_json)
